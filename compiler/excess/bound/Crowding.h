// Finds conflicts that need several reductions at once, in trees of sums.
//
// The range of a sum is as wide as those of its terms together, and no reducer leaves fewer than q
// words. So a sum of 64 products cannot fit a word of 20 q with fewer than three reductions,
// wherever they go. Conflicts that each need one reduction would take thousands to say that.

#pragma once

#include "excess/bound/Conflicts.h"

namespace bfly {

std::vector<Conflict> findCrowdedSums(const Relaxation &relaxation);

} // namespace bfly
