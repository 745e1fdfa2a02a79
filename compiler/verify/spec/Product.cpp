// Multiplies two polynomials at every point, and divides by the ring's polynomial.

#include "verify/spec/Product.h"

#include "llvm/Support/MathExtras.h"

namespace bfly::verify {
namespace {

/// Up to this many coefficients, the schoolbook product beats Karatsuba's.
constexpr size_t schoolbookSize = 64;

using Coefficients = std::vector<Residue>;

BFLY_VECTORISED void addRows(uint64_t *__restrict sums, const Residue *x, const Residue *y,
                             size_t size) {
  for (size_t i = 0; i < size; ++i)
    for (size_t j = 0; j < size; ++j)
      sums[i + j] += uint64_t{x[i]} * y[j];
}

/// Writes 2 size coefficients. The size is `base` times a power of two, and a sum of `base`
/// products of residues fits 64 bits.
void convolve(Residue *product, const Residue *x, const Residue *y, size_t size, size_t base,
              Field field) {
  if (size == base) {
    uint64_t sums[2 * schoolbookSize] = {};
    addRows(sums, x, y, size);
    std::transform(sums, sums + 2 * size, product, [&](uint64_t sum) { return sum % field.q; });
    return;
  }
  const size_t half = size / 2;
  Coefficients left(x, x + half), right(y, y + half), middle(size);
  field.addMultiple(left.data(), 1, x + half, half);
  field.addMultiple(right.data(), 1, y + half, half);
  convolve(product, x, y, half, base, field);
  convolve(product + size, x + half, y + half, half, base, field);
  convolve(middle.data(), left.data(), right.data(), half, base, field);
  field.addMultiple(middle.data(), field.q - 1, product, size);
  field.addMultiple(middle.data(), field.q - 1, product + size, size);
  field.addMultiple(product + half, 1, middle.data(), size);
}

} // namespace

Samples multiplyInRing(const Samples &x, const Samples &y, Ring ring, Field field) {
  const size_t n = ring.n;
  const size_t points = x.size() / n;
  const size_t most = std::min<uint64_t>(schoolbookSize, UINT64_MAX / field.q / field.q);
  const size_t parts = llvm::PowerOf2Ceil(llvm::divideCeil(n, most));
  const size_t base = llvm::divideCeil(n, parts);

  Samples wide(2 * n * points);
  Coefficients left(base * parts), right(base * parts), product(2 * base * parts);
  for (size_t point = 0; point < points; ++point) {
    for (size_t i = 0; i < n; ++i) {
      left[i] = x[i * points + point];
      right[i] = y[i * points + point];
    }
    convolve(product.data(), left.data(), right.data(), left.size(), base, field);
    for (size_t i = 0; i < 2 * n; ++i)
      wide[i * points + point] = product[i];
  }

  const std::vector<RingTerm> tail = ring.tail();
  for (size_t i = 2 * n - 1; i >= n; --i)
    for (const RingTerm term : tail)
      field.addMultiple(&wide[(i - n + term.power) * points], field.reduce(term.coefficient),
                        &wide[i * points], points);
  wide.resize(n * points);
  return wide;
}

} // namespace bfly::verify
