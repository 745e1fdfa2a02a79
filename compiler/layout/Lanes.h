// Which values of a polynomial share a vector.
//
// Each bit of the lane number stands for a stride: lanes that differ in that bit hold indices that
// differ by it. In the standard order the strides are 1, 2, 4 and 8. With leaves of degree 3 they
// end as 6, 12, 24 and 48, which no permutation of an index's bits could describe.

#pragma once

#include "ir/Program.h"

namespace bfly {

/// The stride of each bit of the lane number.
using Lanes = llvm::SmallVector<unsigned, 5>;

Lanes standardLanes(unsigned laneBits);

/// Whether a stride can be in the lanes while whole vectors are combined `radix` at a time and
/// `distance` apart. Another stride is a radix of 2, and a leaf has distance 1.
constexpr bool isApart(unsigned stride, unsigned distance, unsigned radix) {
  return distance % (2 * stride) == 0 || stride % (radix * distance) == 0;
}

/// The index in each lane of the vector whose first is `base`.
std::vector<unsigned> indicesOf(const Lanes &lanes, unsigned base);

/// The first index of each vector, in rising order. If the standard lanes do not divide the
/// length, the last vector overlaps the one before.
std::vector<unsigned> basesOf(const Lanes &lanes, unsigned length);

/// The order that stores those vectors one after another.
Order orderOf(const Lanes &lanes, unsigned length);

/// The lanes that plain loads of these words would have, if all the loads agree.
std::optional<Lanes> lanesOf(const Order &words, unsigned laneBits, unsigned length);

} // namespace bfly
