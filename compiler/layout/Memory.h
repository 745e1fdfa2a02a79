// Steps that go to memory: reading and writing in any order, and folding a long product.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Where a lane comes from. A lane from `zero` may hold anything.
struct Source {
  NodeId node = zero;
  unsigned lane = 0;
};

/// For each index of the step's operand.
std::vector<Source> sourcesIn(const Vectors &value, const Step &step);
/// Builds a vector by one shuffle for each vector that it draws on after the first.
NodeId pick(NodeBuilder &builder, std::vector<Source> sources, unsigned base);

/// Coefficient i of a remainder gains or loses coefficient i + shift of the product.
struct Overlap {
  unsigned shift;
  bool negative;
  /// The i for which it does.
  unsigned first;
  unsigned end;
};

llvm::SmallVector<Overlap, 4> overlapsOf(const Ring &ring);

Vectors expandRead(NodeBuilder &builder);
void expandWrite(NodeBuilder &builder, const Vectors &polynomial);
/// `value` has `length` coefficients.
Vectors expandPad(NodeBuilder &builder, const Vectors &value, unsigned length);
/// `value` is a product of two polynomials of the ring, before any division.
Vectors expandFold(NodeBuilder &builder, const Vectors &value, const Ring &ring);

NodeId load(NodeBuilder &builder, unsigned buffer, unsigned offset, unsigned base);
void store(NodeBuilder &builder, NodeId value, unsigned buffer, unsigned offset, unsigned base);

} // namespace bfly
