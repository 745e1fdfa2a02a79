// Judges the reductions that a program places by hand.

#pragma once

#include "excess/Arithmetic.h"
#include "ir/Finding.h"

namespace bfly {

/// Takes a kernel placed on the scalar machine. Findings come in the order of execution, and all
/// the needless reductions can be removed together.
std::vector<Finding> audit(Arithmetic &arithmetic, const PlacedKernel &placed);

} // namespace bfly
