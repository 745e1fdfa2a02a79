#include "verify/Field.h"

namespace bfly::verify {
namespace {

/// x mod q, for x below 2q.
[[gnu::always_inline]] inline Residue trim(uint32_t x, uint32_t q) { return std::min(x, x - q); }

/// The quotient is below 2^30 and a double has 53 bits, so it is off by at most 1. That leaves a
/// rest between -q and 2q, which the low 32 bits determine.
[[gnu::always_inline]] inline Residue times(Residue x, Residue y, uint32_t q, double reciprocal) {
  const auto quotient = int32_t(double(int32_t(x)) * double(int32_t(y)) * reciprocal);
  const uint32_t rest = x * y - quotient * q;
  return trim(std::min(rest, rest + q), q);
}

BFLY_VECTORISED void addMultipleRow(Residue *__restrict out, Residue factor, const Residue *x,
                                    size_t count, uint32_t q) {
  if (factor == 1 || factor == q - 1) {
    for (size_t i = 0; i < count; ++i)
      out[i] = trim(out[i] + (factor == 1 ? x[i] : q - x[i]), q);
    return;
  }
  const double reciprocal = 1.0 / q;
  for (size_t i = 0; i < count; ++i)
    out[i] = trim(out[i] + times(factor, x[i], q, reciprocal), q);
}

BFLY_VECTORISED void addProductRow(Residue *__restrict out, Residue factor, const Residue *x,
                                   const Residue *y, size_t count, uint32_t q) {
  const double reciprocal = 1.0 / q;
  if (factor == 1) {
    for (size_t i = 0; i < count; ++i)
      out[i] = trim(out[i] + times(x[i], y[i], q, reciprocal), q);
    return;
  }
  for (size_t i = 0; i < count; ++i)
    out[i] = trim(out[i] + times(factor, times(x[i], y[i], q, reciprocal), q, reciprocal), q);
}

} // namespace

Residue Field::power(Residue x, uint64_t exponent) const {
  Residue result = 1;
  for (; exponent != 0; exponent /= 2, x = multiply(x, x))
    if (exponent % 2 != 0)
      result = multiply(result, x);
  return result;
}

void Field::addMultiple(Residue *out, Residue factor, const Residue *x, size_t count) const {
  addMultipleRow(out, factor, x, count, q);
}

void Field::addProduct(Residue *out, Residue factor, const Residue *x, const Residue *y,
                       size_t count) const {
  addProductRow(out, factor, x, y, count, q);
}

} // namespace bfly::verify
