// Polynomial rings, and how far their modulus lets them split.

#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace bfly {

/// x^n + 1, x^n - 1, x^n - x^(n/2) + 1 and x^n - x - 1.
enum class RingKind { Negacyclic, Cyclic, Trinomial, Prime };

llvm::StringRef toString(RingKind kind);

struct Ring {
  RingKind kind = RingKind::Negacyclic;
  /// A prime, or a power of two.
  int64_t q = 0;
  unsigned n = 0;

  bool hasPrimeModulus() const { return q == 2 || q % 2 != 0; }
  /// Whether its polynomial is x^n - c.
  bool isBinomial() const { return kind == RingKind::Negacyclic || kind == RingKind::Cyclic; }

  /// The radix of every level that q and n allow: a trinomial's own split, then the threes, and
  /// then the twos.
  llvm::SmallVector<unsigned, 16> radices() const;
  unsigned maxLevels() const { return radices().size(); }
  /// How many factors the first `levels` levels leave.
  unsigned blocks(unsigned levels) const;
  /// The order of the root that a split into so many levels, or so many blocks, needs.
  int64_t rootOrder(unsigned levels) const { return rootOrderForBlocks(blocks(levels)); }
  int64_t rootOrderForBlocks(unsigned blocks) const;

  friend auto operator<=>(const Ring &, const Ring &) = default;
};

/// "x^256 + 1", with `degree` and `half` as the exponents.
std::string describePolynomial(RingKind kind, llvm::StringRef degree, llvm::StringRef half);
/// "Z_3329[x]/(x^256 + 1)"
std::string toString(const Ring &ring);

/// The most terms that a product in Z[x] modulo the ring's polynomial has in one coefficient.
unsigned termsPerCoefficient(const Ring &ring);

/// A way to write ring elements: as residues modulo the factors that some levels leave.
/// With no levels these are the coefficients, and the root is 1.
struct Basis {
  unsigned levels = 0;
  int64_t root = 1;

  friend auto operator<=>(Basis, Basis) = default;
};

/// For each block after `levels` levels, the c in its modulus x^d - c. There must be a level,
/// unless the ring is a binomial.
std::vector<int64_t> blockConstants(const Ring &ring, Basis basis, unsigned levels);

/// For each leaf, the e in its modulus x^d - root^e. Empty for the coefficients.
std::vector<int64_t> leafExponents(const Ring &ring, Basis basis);
inline unsigned leafDegree(const Ring &ring, Basis basis) {
  return ring.n / ring.blocks(basis.levels);
}

} // namespace bfly
