// Powers, and sums of products of rows, in integer arithmetic that the C++ compiler can vectorise.

#include "verify/spec/Field.h"

#include <bit>

namespace bfly::verify {
namespace {

/// x - q, or x if that would be negative. So it is x mod q for x below 2q.
[[gnu::always_inline]] inline Residue trim(uint32_t x, uint32_t q) { return std::min(x, x - q); }

/// Multiplies by one factor, by Shoup's method.
struct FixedMultiplier {
  uint32_t factor;
  uint32_t q;
  uint32_t ratio = (uint64_t{factor} << 32) / q;

  /// The quotient falls short by at most 1, so the rest is below 2q, and 32 bits determine it.
  [[gnu::always_inline]] Residue operator()(Residue x) const {
    const uint32_t quotient = uint64_t{x} * ratio >> 32;
    return trim(x * factor - quotient * q, q);
  }
};

/// Multiplies any two residues, by Barrett's method.
struct Multiplier {
  uint32_t q;
  /// 2^shift <= q < 2^(shift + 1), so a product over 2^shift is below 2^31.
  uint32_t shift = std::bit_width(q) - 1;
  uint32_t ratio = ((uint64_t{1} << (shift + 32)) - 1) / q;

  /// The three roundings lose less than 1, 1/2 and 1 of the quotient. So the rest is below 3q, and
  /// 32 bits determine it.
  [[gnu::always_inline]] Residue operator()(Residue x, Residue y) const {
    const uint32_t top = uint64_t{x} * y >> shift;
    const uint32_t quotient = uint64_t{top} * ratio >> 32;
    return trim(trim(x * y - quotient * q, q), q);
  }
};

BFLY_VECTORISED void addMultipleRow(Residue *__restrict out, Residue factor, const Residue *x,
                                    size_t count, uint32_t q) {
  if (factor == 1 || factor == q - 1) {
    for (size_t i = 0; i < count; ++i)
      out[i] = trim(out[i] + (factor == 1 ? x[i] : q - x[i]), q);
    return;
  }
  const FixedMultiplier scale{factor, q};
  for (size_t i = 0; i < count; ++i)
    out[i] = trim(out[i] + scale(x[i]), q);
}

BFLY_VECTORISED void addProductRow(Residue *__restrict out, Residue factor, const Residue *x,
                                   const Residue *y, size_t count, uint32_t q) {
  const FixedMultiplier scale{factor, q};
  const Multiplier times{q};
  for (size_t i = 0; i < count; ++i)
    out[i] = trim(out[i] + scale(times(x[i], y[i])), q);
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
