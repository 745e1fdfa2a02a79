// Compares what a program computes with what its contract says.

#pragma once

#include "verify/Cone.h"
#include "verify/Contract.h"
#include "verify/Machine.h"
#include "verify/Points.h"

namespace bfly::verify {

/// Gives nothing if the contract is proved. The summariser is for its field and width.
std::optional<Obstacle> prove(const Program &program, const Contract &contract,
                              Summariser &summariser, Random &random, unsigned points);

} // namespace bfly::verify
