// Arithmetic mod q, on single values and on rows of them. q is a prime below 2^30, or else a power
// of two, where only the odd values have inverses.

#pragma once

#include "verify/spec/Word.h"

#include <vector>

namespace bfly::verify {

/// A value mod q, from 0 to q - 1.
using Residue = uint32_t;

/// Some words mod q at several points: all the values of word 0, then all those of word 1, ...
using Samples = std::vector<Residue>;

struct Field {
  uint32_t q = 2;

  Residue reduce(int64_t x) const {
    const int64_t remainder = x % int64_t{q};
    return remainder < 0 ? remainder + q : remainder;
  }
  Residue multiply(Residue x, Residue y) const { return uint64_t{x} * y % q; }
  Residue power(Residue x, uint64_t exponent) const;

  bool isPowerOfTwo() const { return q % 2 == 0; }
  bool isUnit(Residue x) const { return isPowerOfTwo() ? x % 2 != 0 : x != 0; }
  /// x must be a unit.
  Residue inverse(Residue x) const { return x == 1 ? 1 : power(x, isPowerOfTwo() ? q - 1 : q - 2); }

  /// out[i] += factor * x[i]. `out` does not overlap x.
  void addMultiple(Residue *out, Residue factor, const Residue *x, size_t count) const;
  /// out[i] += factor * x[i] * y[i]. `out` overlaps neither x nor y.
  void addProduct(Residue *out, Residue factor, const Residue *x, const Residue *y,
                  size_t count) const;
};

} // namespace bfly::verify
