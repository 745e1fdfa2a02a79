// Results whose range holds fewer than q values.

#pragma once

#include "ir/Program.h"

namespace bfly {

/// Checks that the result, computed over the integers, stays within its range lo..hi. Gives the
/// range that the arithmetic must meet: a congruent word in hi - q + 1..lo + q - 1 is that integer.
llvm::Expected<Interval> widenNarrowResult(const Kernel &kernel, unsigned result, const Ring &ring,
                                           llvm::SMLoc loc);

} // namespace bfly
