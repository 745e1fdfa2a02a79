// Inverts leaves of degree 1 to 4, with one leaf in each lane.
//
// A leaf times its adjugate is its norm, which is a residue. Fermat's theorem inverts that by a
// fixed chain of products, which takes constant time and sends 0 to 0.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Also stores each norm where the kernel's flag will find it.
Vectors expandInverse(NodeBuilder &builder, const Vectors &value);

} // namespace bfly
