// Judges the reductions that a program places by hand.

#pragma once

#include "excess/explain/Analysed.h"
#include "ir/Finding.h"

namespace bfly {

/// Takes a phase that is placed one coefficient at a time, with its reasons. Findings come in the
/// order of execution. All the needless reductions can be removed together, and its ranges are left
/// without them.
std::vector<Finding> audit(const Analysed &analysed, unsigned phase);

} // namespace bfly
