// Rolls the steps of each depth up into loops, which are the passes of the network.
//
// Their nodes fall into blocks that share no value. Blocks of one shape, at evenly spaced
// addresses, are the iterations of a loop. What is left over, such as the block with a ragged end,
// is straight-line code. So no earlier stage has to think of loops.

#pragma once

#include "layout/Dataflow.h"
#include "layout/Layout.h"

namespace bfly {

Network rollIntoLoops(Dataflow flow, const Blocking &blocking);

} // namespace bfly
