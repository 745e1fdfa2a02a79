// Sums of products of small leaves, added up in double words and reduced once.
//
// Modulo x^d - c, extend a leaf b downwards by e[j] = c b[d + j] for j < 0, which is its cache.
// Coefficient k of the product is then the sum over i of a[i] e[k - i], with nothing left to wrap.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// By the step's summation, in double words or in pairs.
Vectors expandDoubleProduct(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands);

/// The vectors that products in pairs take of a factor. The operands are the factor, and perhaps
/// its cache. The result is no polynomial, and only such products can read it.
Vectors expandArrange(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands);

/// Two products summed in each lane, as a double word. For each two lanes, the even one gets
/// a[0] even[0] + a[1] even[1], and the odd one a[0] odd[0] + a[1] odd[1].
NodeId multiplyPairs(NodeBuilder &builder, NodeId a, NodeId even, NodeId odd, unsigned base);

} // namespace bfly
