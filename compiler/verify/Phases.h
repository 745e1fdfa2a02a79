// Proves a kernel's contract from the contracts of the phases that it calls.

#pragma once

#include "verify/Calls.h"
#include "verify/Machine.h"
#include "verify/Points.h"

namespace bfly::verify {

/// Gives nothing if the contract holds whenever those of the phases do.
std::optional<Obstacle> provePhases(const Calls &calls, const Contract &contract, Random &random,
                                    unsigned points);

} // namespace bfly::verify
