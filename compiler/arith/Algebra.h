// Runs a routine on symbols, where there are too many inputs to try: pairs, or 32-bit words.
//
// A word is a polynomial that it equals mod 2^bits. A high half or a shift is (x - r) / 2^k, where
// the remainder r is a new symbol, shared by all x with the same low bits: that is how the low
// halves of a Montgomery product cancel. Comparisons, and values that may or may not have
// wrapped, split the run into cases.

#pragma once

#include "arith/Polynomial.h"
#include "ir/Routine.h"

namespace bfly {

struct AlgebraicCase {
  /// The range of each symbol. The inputs come first.
  llvm::SmallVector<Interval, 6> symbols;
  Polynomial result;
  /// The result's range over all inputs that take this case.
  Interval range;
  /// Congruent to the result mod q.
  Polynomial residue;
};

/// Covers every input in the routine's domains, reading the result as a word that is at least
/// `least`. Returns nothing if the routine is too intricate.
std::optional<std::vector<AlgebraicCase>> runOnSymbols(const Instance &instance, int64_t least,
                                                       int64_t q);

} // namespace bfly
