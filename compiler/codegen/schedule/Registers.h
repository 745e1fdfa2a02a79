// Decides what is in a register at each point of an order, so that LLVM has nothing to spill.
//
// When the registers run out, the value that is needed last gives way. It is stored only if no
// copy is in memory yet. Constants are read from the table by the instructions that use them, and
// then take whatever registers are left over.

#pragma once

#include "codegen/schedule/Graph.h"

namespace bfly {

/// One machine instruction.
struct Move {
  enum Kind : uint8_t {
    Run,
    /// Loads a value from its slot if it has been spilled, and otherwise from where it came from.
    Fetch,
    Spill,
  };
  Kind kind = Run;
  VertexId vertex = noVertex;
  /// The operand that is fetched as part of the instruction.
  VertexId folded = noVertex;
  /// Whether a copy must come first, since the instruction overwrites an operand that lives on.
  bool copies = false;
};

struct Allocation {
  /// The constants that are loaded before the loop.
  std::vector<VertexId> hoisted;
  std::vector<Move> moves;
};

/// Keeps `reserved` registers for constants.
Allocation allocate(const Graph &graph, const Sequence &sequence, unsigned reserved);

} // namespace bfly
