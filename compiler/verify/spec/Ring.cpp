// The levels of each kind of ring, and the constants of its leaves, as docs/contract.md defines
// them.

#include "verify/spec/Ring.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace bfly::verify {

std::vector<RingTerm> Ring::tail() const {
  switch (kind) {
  case Negacyclic:
    return {{-1, 0}};
  case Cyclic:
    return {{1, 0}};
  case Trinomial:
    return {{-1, 0}, {1, n / 2}};
  case Prime:
    return {{1, 0}, {1, 1}};
  }
  llvm_unreachable("unknown ring");
}

int64_t Ring::productWeight() const {
  // Each x^k in turn, reduced by the ring polynomial. None has more than two terms.
  std::map<unsigned, int64_t> power{{0, 1}};
  std::vector<int64_t> weights(n);
  for (unsigned k = 0; k < 2 * n - 1; ++k) {
    const int64_t pairs = std::min(k + 1, 2 * n - 1 - k);
    std::map<unsigned, int64_t> next;
    for (const auto &[place, coefficient] : power) {
      weights[place] += pairs * std::abs(coefficient);
      for (const RingTerm term : place + 1 < n ? std::vector<RingTerm>{{1, place + 1}} : tail())
        next[term.power] += coefficient * term.coefficient;
    }
    std::erase_if(next, [](const auto &term) { return term.second == 0; });
    power = std::move(next);
  }
  return *std::max_element(weights.begin(), weights.end());
}

std::vector<unsigned> Ring::radices(Field field) const {
  Basis basis;
  auto extend = [&](unsigned radix) {
    basis.radices.push_back(radix);
    if (n % basis.blocks() == 0 && (field.q - 1) % basis.rootOrder(*this) == 0)
      return true;
    basis.radices.pop_back();
    return false;
  };
  if (kind == Prime || field.isPowerOfTwo() || (kind == Trinomial && !extend(2)))
    return {};
  for (const unsigned radix : {3, 2})
    while (extend(radix)) {
    }
  return basis.radices;
}

std::string Ring::text() const {
  if (kind == Trinomial)
    return llvm::formatv("x^{0} - x^{1} + 1", n, n / 2);
  return llvm::formatv("x^{0} {1} 1", n, kind == Negacyclic ? "+" : kind == Cyclic ? "-" : "- x -");
}

unsigned Basis::blocks() const {
  unsigned blocks = 1;
  for (const unsigned radix : radices)
    blocks *= radix;
  return blocks;
}

unsigned Basis::rootOrder(Ring ring) const {
  return blocks() * (ring.kind == Ring::Trinomial ? 3 : ring.kind == Ring::Negacyclic ? 2 : 1);
}

std::vector<std::vector<Residue>> Basis::constants(Ring ring, Field field) const {
  const unsigned order = rootOrder(ring);
  std::vector<unsigned> exponents{ring.kind == Ring::Negacyclic ? order / 2 : 0};
  std::vector<std::vector<Residue>> levels;
  for (const unsigned radix : radices) {
    std::vector<unsigned> split;
    for (const unsigned exponent : exponents)
      for (unsigned part = 0; part < radix; ++part)
        split.push_back((exponent + part * order) / radix);
    exponents = split;
    // The roots of y^2 - y + 1 are the primitive sixth roots of unity.
    if (ring.kind == Ring::Trinomial && levels.empty())
      exponents = {order / 6, 5 * order / 6};
    levels.emplace_back();
    for (const unsigned exponent : exponents)
      levels.back().push_back(field.power(root, exponent));
  }
  return levels;
}

} // namespace bfly::verify
