// Sums of products of large leaves, by a schoolbook loop.
//
// Modulo x^d - c, extend a leaf b to the 2d words e = (c b, b). Coefficient k of the product is
// then the sum over i of a[i] e[d + k - i], and neighbouring k read neighbouring words.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// `productFactor` is what each Mul node leaves.
Vectors expandConvolution(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands,
                          int64_t productFactor);

} // namespace bfly
