// Schoolbook arithmetic on a few terms, modulo the ring's polynomial.

#include "front/Polynomials.h"

#include "ir/Modular.h"

namespace bfly {

/// Each costs an operation wherever the constant is used.
constexpr size_t maxConstantTerms = 64;

static void addTerm(SparsePolynomial &sum, unsigned power, int64_t factor, const Ring &ring) {
  if (power < ring.n) {
    sum[power] = modulo(sum[power] + factor, ring.q);
    if (sum[power] == 0)
      sum.erase(power);
    return;
  }
  const unsigned rest = power - ring.n;
  const bool negates = ring.kind == RingKind::Negacyclic || ring.kind == RingKind::Trinomial;
  addTerm(sum, rest, negates ? -factor : factor, ring);
  if (!ring.isBinomial())
    addTerm(sum, rest + (ring.kind == RingKind::Prime ? 1 : ring.n / 2), factor, ring);
}

SparsePolynomial addMultiple(SparsePolynomial a, int64_t factor, const SparsePolynomial &b,
                             const Ring &ring) {
  for (const auto &[power, coefficient] : b)
    addTerm(a, power, mulMod(factor, coefficient, ring.q), ring);
  return a;
}

llvm::Expected<SparsePolynomial> multiply(const SparsePolynomial &a, const SparsePolynomial &b,
                                          const Ring &ring, llvm::SMLoc loc) {
  SparsePolynomial product;
  for (const auto &[i, x] : a)
    for (const auto &[j, y] : b)
      addTerm(product, i + j, mulMod(x, y, ring.q), ring);
  if (product.size() > maxConstantTerms)
    return errorAt(
        loc, "this constant has more than the limit of " + llvm::Twine(maxConstantTerms) + " terms",
        "pass it as an argument");
  return product;
}

llvm::Expected<SparsePolynomial> raise(SparsePolynomial base, Integer exponent, const Ring &ring,
                                       llvm::SMLoc loc) {
  SparsePolynomial result{{0, 1}};
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1) {
      BFLY_TRY(result, multiply(result, base, ring, loc));
    }
    if (exponent > 1) {
      BFLY_TRY(base, multiply(base, base, ring, loc));
    }
  }
  return result;
}

} // namespace bfly
