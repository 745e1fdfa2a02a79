// Judges the reductions that a program places by hand.

#pragma once

#include "excess/ranges/Ranges.h"
#include "ir/Finding.h"

namespace bfly {

/// Takes a kernel that is placed one coefficient at a time, with its reasons. Findings come in the
/// order of execution. All the needless reductions can be removed together, and `ranges` is left
/// without them.
std::vector<Finding> audit(Ranges &ranges, const PlacedKernel &placed);

} // namespace bfly
