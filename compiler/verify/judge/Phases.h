// Proves a kernel's contract from the contracts of the phases that it calls.

#pragma once

#include "verify/machine/Kernel.h"
#include "verify/machine/Machine.h"
#include "verify/spec/Points.h"

namespace bfly::verify {

/// Gives nothing if the contract holds whenever those of the phases do.
std::optional<Obstacle> provePhases(const Calls &calls, const Contract &contract, Random &random,
                                    unsigned points);

} // namespace bfly::verify
