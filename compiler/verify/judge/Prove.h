// Compares what a program computes with what its contract says.

#pragma once

#include "verify/machine/Machine.h"
#include "verify/routine/Cone.h"
#include "verify/spec/Contract.h"
#include "verify/spec/Points.h"

namespace bfly::verify {

/// Gives nothing if the contract is proved. The summariser is for its field.
std::optional<Obstacle> prove(const Program &program, const Contract &contract,
                              Summariser &summariser, Random &random, unsigned points);

} // namespace bfly::verify
