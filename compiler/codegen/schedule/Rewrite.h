// Puts a schedule into effect.

#pragma once

#include "codegen/schedule/Registers.h"

namespace bfly {

/// The body with its spills and repeated loads written out. `slots` is the buffer for the spills,
/// which grows to hold them, and `buffer` is its number.
std::vector<Instruction> rewrite(const Graph &graph, const Allocation &allocation, unsigned lanes,
                                 unsigned buffer, Buffer &slots);

/// The positions of all instructions, with each load just before it is first needed.
std::vector<unsigned> withLoads(const Graph &graph, const Sequence &sequence);

} // namespace bfly
