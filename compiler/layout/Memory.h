// Steps that go to memory: reading and writing in any order, and folding a long product.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

Vectors expandRead(NodeBuilder &builder);
void expandWrite(NodeBuilder &builder, const Vectors &value);
/// `value` has `length` coefficients.
Vectors expandPad(NodeBuilder &builder, const Vectors &value, unsigned length);
/// `value` is a product of two polynomials of the ring, before any division.
Vectors expandFold(NodeBuilder &builder, const Vectors &value, const Ring &ring);

NodeId load(NodeBuilder &builder, unsigned buffer, unsigned offset, unsigned base);
void store(NodeBuilder &builder, NodeId value, unsigned buffer, unsigned offset, unsigned base);

} // namespace bfly
