// Follows single bits through the operations that only move them.

#pragma once

#include "verify/machine/Graph.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace bfly::verify {

/// What one bit is, on all inputs.
struct Bit {
  enum Kind : uint8_t { Zero, One, Copy, Unknown };
  Kind kind = Zero;
  /// A copy equals bit `index` of `node`.
  uint8_t index = 0;
  NodeId node = 0;

  auto operator<=>(const Bit &) const = default;
};

/// The lowest is first.
using Bits = llvm::SmallVector<Bit, 16>;
using BitsOf = llvm::function_ref<Bits(NodeId)>;

/// Those of a node whose bits from `used` up are 0.
Bits ownBits(NodeId node, unsigned used, Width width);
bool isKnown(const Bits &bits);

/// The bits of any node but an input, given those of its operands.
Bits moveBits(const Graph &graph, NodeId id, BitsOf bitsOf);

/// Adds a node with the given bits, which must be known, at the time and place of `beside`.
/// `bitsOf` describes the nodes that they copy.
NodeId assemble(Graph &graph, const Bits &bits, const Node &beside, BitsOf bitsOf);

} // namespace bfly::verify
