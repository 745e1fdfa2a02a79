// Compression and decompression, as FIPS 203 defines them, in word operations and with no division.

#pragma once

#include "ir/Word.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <vector>

namespace bfly {

/// A few operations on one word.
struct Formulation {
  /// Value 0 is that word, and step i gives value i + 1.
  struct Step {
    WordOp op;
    unsigned x;
    /// The second operand is a value, or else the constant.
    std::optional<unsigned> y;
    int64_t constant = 0;
  };
  std::vector<Step> steps;
  /// It takes its word shifted left by so much, which unpacking can do for nothing.
  unsigned inputShift = 0;
};

/// Between residues mod q and words of a few bits.
class Rounding {
public:
  Rounding(int64_t q, unsigned bits, WordType word) : q(q), bits(bits), word(word) {}

  /// Of a residue in 0..q-1.
  int64_t compress(int64_t residue) const {
    return ((residue << (bits + 1)) + q) / (2 * q) % (int64_t{1} << bits);
  }
  int64_t decompress(int64_t value) const {
    return (2 * value * q + (int64_t{1} << bits)) >> (bits + 1);
  }

  /// What every target can compress: any word in the range that is congruent to the factor times
  /// the residue.
  struct Domain {
    Interval range;
    int64_t factor = 1;
  };
  Domain domain() const;

  /// Gives nothing for an operation that the target lacks.
  using Price = llvm::function_ref<std::optional<unsigned>(WordOp)>;
  /// The cheapest that is exact on a range within the domain.
  Formulation compression(Interval range, Price price) const;
  Formulation decompression(Price price) const;

private:
  bool isExact(const Formulation &formulation, int64_t value) const;
  std::vector<Formulation> byFractions() const;
  std::vector<Formulation> byQuotients() const;
  std::optional<Interval> widestFraction() const;

  int64_t q;
  unsigned bits;
  WordType word;
};

} // namespace bfly
