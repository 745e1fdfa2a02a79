// Cuts a tree of steps into passes over memory.
//
// The index bits that a pass's steps touch are active, and span its block. The other bits count
// its loops. Steps are fused for as long as the block stays small enough.

#pragma once

#include "layout/Steps.h"

namespace bfly {

/// In index bits, the lanes' included.
struct BlockSize {
  unsigned least;
  unsigned most;
};

/// Only the last pass writes the output, so the output may be one of the arguments.
void buildPasses(Step &root, const BitPositions &output, const Ring &ring, BlockSize size,
                 Network &network);

} // namespace bfly
