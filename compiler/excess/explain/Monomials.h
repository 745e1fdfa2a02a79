// Aims a kernel's arguments at a fault that comes after a product.
//
// A walk back fails there, because each factor depends on all the coefficients. But if every
// argument is a monomial, so is the product, and the terms of each sum in its inverse transform are
// all congruent. One constant then makes them all large at once.

#pragma once

#include "excess/explain/Draft.h"
#include "excess/explain/Replay.h"

namespace bfly {

/// One guess. Nothing if it has no effect on that element.
std::optional<Draft> aimMonomials(const Analysed &analysed, const Replay &replay, unsigned phase,
                                  Element element, std::mt19937 &random);

} // namespace bfly
