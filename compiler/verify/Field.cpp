#include "verify/Field.h"

namespace bfly::verify {
namespace {

/// x + y mod q, with no sum that leaves a word.
[[gnu::always_inline]] inline Residue addMod(Residue x, Residue y, Residue q) {
  const Residue gap = q - y;
  const Residue difference = x - gap;
  return x >= gap ? difference : static_cast<Residue>(difference + q);
}

/// x mod q, where reciprocal = floor(2^32 / q). The quotient falls short by at most 1.
[[gnu::always_inline]] inline uint32_t reduceWide(uint32_t x, uint32_t q, uint32_t reciprocal) {
  const uint32_t rest = x - static_cast<uint32_t>((uint64_t{x} * reciprocal) >> 32) * q;
  return std::min(rest, rest - q);
}

/// Up to this q a product of residues, plus one more, fits a word. Small primes need the most
/// points, so they get loops on words.
constexpr uint32_t smallPrime = 256;

BFLY_VECTORISED void addMultipleRow(Residue *__restrict out, Residue factor, const Residue *x,
                                    size_t count, uint32_t q) {
  if (factor == 1) {
    for (size_t i = 0; i < count; ++i)
      out[i] = addMod(out[i], x[i], q);
    return;
  }
  const uint32_t reciprocal = (uint64_t{1} << 32) / q;
  for (size_t i = 0; i < count; ++i)
    out[i] = reduceWide(out[i] + uint32_t{factor} * x[i], q, reciprocal);
}

BFLY_VECTORISED void addProductRow(Residue *__restrict out, Residue factor, const Residue *x,
                                   const Residue *y, size_t count, uint32_t q) {
  if (q <= smallPrime) {
    const Word reciprocal = wordCount / q;
    for (size_t i = 0; i < count; ++i)
      out[i] = reduceWord(out[i] + factor * reduceWord(x[i] * y[i], q, reciprocal), q, reciprocal);
    return;
  }
  const uint32_t reciprocal = (uint64_t{1} << 32) / q;
  for (size_t i = 0; i < count; ++i)
    out[i] = reduceWide(out[i] + factor * reduceWide(uint32_t{x[i]} * y[i], q, reciprocal), q,
                        reciprocal);
}

} // namespace

Residue Field::power(Residue x, uint32_t exponent) const {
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
