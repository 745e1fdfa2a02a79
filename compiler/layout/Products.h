// Sums of products of small leaves, with one leaf in each lane.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Leaves whose degree is even and at least `karatsubaFrom` take three products of half the size.
Vectors expandProduct(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands,
                      unsigned karatsubaFrom);

/// One vector for each coefficient of a leaf, from the lowest.
using Leaf = llvm::SmallVector<NodeId, 8>;

Leaf leafAt(const Vectors &polynomial, unsigned base, unsigned degree);
/// The first index of each vector of constant coefficients.
std::vector<unsigned> leafBases(const Step &step);

} // namespace bfly
