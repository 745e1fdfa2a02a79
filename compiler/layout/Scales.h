// Gives every value a scale: its word is that multiple of what the program means.
//
// Butterflies, products, twists and some reducers leave factors. A sum needs both its terms in one
// scale, so sums tie values into classes whose scales move together. Between classes stand the
// multiplies by constants, which take any change of scale for nothing. Each class gets the scale
// that most of its loads and stores have, and only the others need a multiply of their own.
//
// So in an inverse, 1/n goes into the first twiddle on each path, and the one path of pure sums is
// multiplied at its end. In a sum of products, one operand's first vector cancels their factor.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Leaves no copy with factors. `productFactor` is what each Mul node leaves.
void assignScales(Dataflow &flow, const Program &program, int64_t productFactor);

} // namespace bfly
