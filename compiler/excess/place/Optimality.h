// Proves a placement optimal by exhaustive search, where a budget of work allows.
//
// A fault can only be cured by a further reducer on a node that it depends on. Branching on which
// node that is, and which reducer, reaches every sound placement that has no needless link.

#pragma once

#include "excess/place/Chains.h"

namespace bfly {

/// Replaces a sound placement with any cheaper one that it finds. Returns whether the search ran
/// to its end, so that nothing cheaper exists.
bool searchExhaustively(Ranges &ranges, Chains &chains);

} // namespace bfly
