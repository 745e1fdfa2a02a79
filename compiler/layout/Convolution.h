// The product of large leaves, by a schoolbook loop.
//
// Modulo x^d - c, extend a leaf b to the 2d words e = (c b, b). Coefficient k of the product is
// then the sum over i of a[i] e[d + k - i], and neighbouring k read neighbouring words.

#pragma once

#include "layout/Block.h"

namespace bfly {

/// Stores the right operand of `product` into `extended`, which has 2n words.
std::vector<Sink> extensionSinks(const Step &product, unsigned extended, const Ring &ring);

void buildConvolution(const Step &product, unsigned left, unsigned extended, unsigned result,
                      const Ring &ring, Network &network);

} // namespace bfly
