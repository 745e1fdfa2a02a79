// The product in the ring, as a product of polynomials and a remainder. It uses no transform, so it
// cannot share a mistake with the code under proof.

#pragma once

#include "verify/spec/Ring.h"

namespace bfly::verify {

/// Both factors hold n coefficients at the same points.
Samples multiplyInRing(const Samples &x, const Samples &y, Ring ring, Field field);

} // namespace bfly::verify
