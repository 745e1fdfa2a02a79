// Arithmetic mod a prime below 2^16, on single values and on rows of them.

#pragma once

#include "verify/Word.h"

namespace bfly::verify {

/// A value mod q, from 0 to q - 1.
using Residue = uint16_t;

/// x mod q, where reciprocal = floor(2^16 / q). The quotient falls short by at most 1.
[[gnu::always_inline]] inline Residue reduceWord(Word x, Word q, Word reciprocal) {
  const Word rest = x - evaluate(Op::Mul, evaluate(Op::MulHighU, x, reciprocal), q);
  return evaluate(Op::MinU, rest, rest - q);
}

struct Field {
  uint32_t q = 2;

  Residue reduce(int64_t x) const {
    const int64_t remainder = x % int64_t{q};
    return remainder < 0 ? remainder + q : remainder;
  }
  Residue multiply(Residue x, Residue y) const { return uint32_t{x} * y % q; }
  Residue power(Residue x, uint32_t exponent) const;
  /// x must not be 0.
  Residue inverse(Residue x) const { return power(x, q - 2); }

  /// out[i] += factor * x[i]. `out` does not overlap x.
  void addMultiple(Residue *out, Residue factor, const Residue *x, size_t count) const;
  /// out[i] += factor * x[i] * y[i]. `out` overlaps neither x nor y.
  void addProduct(Residue *out, Residue factor, const Residue *x, const Residue *y,
                  size_t count) const;
};

} // namespace bfly::verify
