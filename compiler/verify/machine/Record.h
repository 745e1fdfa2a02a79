// Writes down what a program computes, as the graph that machine code gives too.

#pragma once

#include "verify/machine/Kernel.h"

namespace bfly::verify {

/// Runs the program, with all its checks of accesses. The trace quotes from it.
std::variant<Trace, Obstacle> record(const Program &program, const Contract &contract);

} // namespace bfly::verify
