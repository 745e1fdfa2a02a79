// Inverts leaves of degree 1 to 4, with one leaf in each lane.
//
// A leaf times its adjugate is its norm, which is a residue. Fermat's theorem inverts that by a
// fixed chain of products, which takes constant time and sends 0 to 0.
//
// Several norms can share one chain, by Montgomery's trick: 1/a is b/(a b). That takes three
// products for each norm. A 0 would spoil all the others, so 1 stands in for it, and its result is
// cleared.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Also stores each norm where the kernel's flag will find it. Up to `together` vectors of norms
/// share a chain.
Vectors expandInverse(NodeBuilder &builder, const Vectors &value, unsigned together);

} // namespace bfly
