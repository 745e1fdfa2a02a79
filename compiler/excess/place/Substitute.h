// Gives single nodes other routines than the rest of their kernel, where that is cheaper.
//
// A small input needs one multiply and no quotient, and a sum that fits needs no carry. The other
// way round, a dearer multiplier may land in so narrow a range that it spares a reduction.

#pragma once

#include "excess/place/Request.h"

namespace bfly {

/// Lowers the cost of a sound placement, and keeps it sound.
llvm::Error substituteMethods(Ranges &ranges, Chains &chains, Effort effort);

} // namespace bfly
