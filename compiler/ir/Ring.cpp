// Which levels a ring has, and the constant of each block that they leave.

#include "ir/Ring.h"

#include "ir/Modular.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly {
namespace {

/// Requires at least one level.
std::vector<int64_t> blockExponents(const Ring &ring, Basis basis, unsigned levels) {
  const int64_t order = ring.rootOrder(basis.levels);
  auto radices = ring.radices();
  radices.truncate(levels);
  std::vector<int64_t> exponents{ring.kind == RingKind::Negacyclic ? order / 2 : 0};
  if (ring.kind == RingKind::Trinomial) {
    exponents = {order / 6, 5 * order / 6};
    radices.erase(radices.begin());
  }
  // The k-th roots of Z^e differ by the k-th roots of unity, which are the powers of Z^(order/k).
  for (int64_t radix : radices) {
    std::vector<int64_t> next;
    for (int64_t exponent : exponents)
      for (int64_t part = 0; part < radix; ++part)
        next.push_back((exponent + part * order) / radix);
    exponents = std::move(next);
  }
  return exponents;
}

} // namespace

llvm::StringRef toString(RingKind kind) {
  static constexpr llvm::StringLiteral names[] = {"negacyclic", "cyclic", "trinomial", "prime"};
  return names[static_cast<size_t>(kind)];
}

int64_t Ring::rootOrderForBlocks(unsigned blocks) const {
  if (kind == RingKind::Trinomial && blocks > 1)
    return 3 * int64_t{blocks};
  return (kind == RingKind::Negacyclic ? 2 : 1) * int64_t{blocks};
}

llvm::SmallVector<unsigned, 16> Ring::radices() const {
  llvm::SmallVector<unsigned, 16> radices;
  unsigned blocks = 1;
  auto split = [&](unsigned radix) {
    if (n % (blocks * radix) != 0 || (q - 1) % rootOrderForBlocks(blocks * radix) != 0)
      return false;
    blocks *= radix;
    radices.push_back(radix);
    return true;
  };
  if (hasPrimeModulus() && (isBinomial() || (kind == RingKind::Trinomial && split(2))))
    for (unsigned radix : {3, 2})
      while (split(radix))
        ;
  return radices;
}

unsigned Ring::blocks(unsigned levels) const {
  const auto all = radices();
  unsigned count = 1;
  for (unsigned level = 0; level < levels; ++level)
    count *= all[level];
  return count;
}

std::string describePolynomial(RingKind kind, llvm::StringRef degree, llvm::StringRef half) {
  const std::string tails[] = {"+ 1", "- 1", "- x^" + half.str() + " + 1", "- x - 1"};
  return "x^" + degree.str() + " " + tails[static_cast<size_t>(kind)];
}

std::string toString(const Ring &ring) {
  return llvm::formatv(
      "Z_{0}[x]/({1})", ring.q,
      describePolynomial(ring.kind, std::to_string(ring.n), std::to_string(ring.n / 2)));
}

unsigned termsPerCoefficient(const Ring &ring) {
  if (ring.isBinomial())
    return ring.n;
  return ring.kind == RingKind::Trinomial ? 3 * ring.n / 2 : 2 * ring.n - 1;
}

std::vector<int64_t> blockConstants(const Ring &ring, Basis basis, unsigned levels) {
  if (levels == 0)
    return {ring.kind == RingKind::Negacyclic ? ring.q - 1 : 1};
  std::vector<int64_t> constants = blockExponents(ring, basis, levels);
  for (int64_t &constant : constants)
    constant = powMod(basis.root, constant, ring.q);
  return constants;
}

std::vector<int64_t> leafExponents(const Ring &ring, Basis basis) {
  return basis.levels == 0 ? std::vector<int64_t>() : blockExponents(ring, basis, basis.levels);
}

} // namespace bfly
