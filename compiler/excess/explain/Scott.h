// The excess model of Scott, "A note on the implementation of the Number Theoretic Transform".
//
// Inputs, products and reduced values are below 2 q. A difference is a sum with a negation, which
// keeps its excess, so excesses just add. The model is for readers: placement uses exact ranges.

#pragma once

#include "excess/ranges/Flow.h"
#include "ir/Transcript.h"

namespace bfly {

/// Counts the reductions that the program writes, and no others.
Transcript scottTranscript(const Flow &flow, int64_t q);

} // namespace bfly
