// The excess model of Scott, "A note on the implementation of the Number Theoretic Transform".
//
// Inputs, products and reduced values are below 2 q. A difference is a sum with a negation, which
// keeps its excess, so excesses just add. The model is for readers: placement uses exact ranges.

#pragma once

#include "ir/Network.h"
#include "ir/Transcript.h"

namespace bfly {

/// Counts the reductions that the program writes, and no others.
Transcript scottTranscript(const Network &network, int64_t q);

} // namespace bfly
