// Says how far a placement can be from the cheapest, and takes any cheaper one that this turns up.

#pragma once

#include "excess/place/Chains.h"

namespace bfly {

/// How long the solver works, beyond the moment that it always gets. A unit is a fixed amount of
/// work, which takes about a tenth of a second.
struct Patience {
  /// While it may still change the placement.
  unsigned toImprove = 0;
  /// After that, when it only raises the bound. So a report can take longer than compiling does,
  /// and yet describe the same code.
  unsigned toBound = 0;
};

/// Returns a cost that no placement is below, in the sense of excess/bound/Bound.h. The ranges hold
/// a sound and irredundant placement, before and after.
int64_t boundCost(Ranges &ranges, Chains &chains, Patience patience);

} // namespace bfly
