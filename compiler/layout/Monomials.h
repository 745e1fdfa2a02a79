// Steps with a power of x: a constant, and a product by one.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

Vectors expandMonomial(NodeBuilder &builder);
Vectors expandShift(NodeBuilder &builder, const Vectors &value, const Ring &ring);

} // namespace bfly
