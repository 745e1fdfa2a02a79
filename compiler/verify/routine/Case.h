// Exact reasoning about integers, for one outcome of a cone's comparisons.
//
// What a polynomial cannot express becomes a new symbol with a range: a remainder r of N mod 2^k,
// or a quotient h with 2^k h = N - r. Congruent N share their r, which is why the two low halves
// of a Montgomery product cancel.

#pragma once

#include "verify/routine/Cone.h"
#include "verify/routine/Polynomial.h"

#include <vector>

namespace bfly::verify {

struct Bounds {
  Integer lo;
  Integer hi;

  void narrow(const Bounds &other) {
    lo = std::max(lo, other.lo);
    hi = std::min(hi, other.hi);
  }
  void add(const Bounds &other) { *this = {lo + other.lo, hi + other.hi}; }
  Bounds times(const Integer &factor) const {
    return factor < 0 ? Bounds{hi * factor, lo * factor} : Bounds{lo * factor, hi * factor};
  }
  /// The bounds of an integer, given those of its positive multiple. Both ends round inwards.
  Bounds over(const Integer &multiple) const {
    return {ceilDiv(lo, multiple), floorDiv(hi, multiple)};
  }
};

class Case {
public:
  /// `choices` gives the outcome of each open comparison in turn, and grows by `false` where it
  /// runs out.
  explicit Case(std::vector<bool> &choices) : choices(choices) {}

  /// The leaves must be the first symbols.
  Polynomial leaf(Range range) {
    return define({Symbol::Leaf, {Integer(range.lo), Integer(range.hi)}});
  }
  /// The integer from `base` to base + modulus - 1 that is congruent to the value.
  Polynomial remainder(const Polynomial &value, const Integer &modulus, int64_t base);
  /// The same, if it is already a symbol.
  std::optional<Polynomial> findRemainder(const Polynomial &value, const Integer &modulus,
                                          int64_t base) const;
  /// floor(value / modulus).
  Polynomial quotient(const Polynomial &value, const Integer &modulus);

  /// Holds for every input in this case. Empty bounds show that there is none.
  Bounds bound(const Polynomial &value) const;
  /// Whether x >= y in this case. If the bounds leave that open, the case splits.
  bool atLeast(const Polynomial &x, const Polynomial &y);

  /// Fills in the constant and terms, if mod q the value depends on the leaves alone.
  bool express(Polynomial value, Field field, Summary &summary) const;
  /// Offers other polynomials that equal the value as integers, until one is accepted.
  bool rewrite(const Polynomial &value, llvm::function_ref<bool(const Polynomial &)> accepts);

private:
  struct Symbol {
    enum Kind { Leaf, Remainder, Quotient };
    Kind kind;
    Bounds bounds;
    /// A remainder is congruent to `source` mod `modulus`, a power of two. A quotient is
    /// source / modulus exactly.
    Polynomial source{};
    Integer modulus{};
    /// For a quotient that was rounded down, the value before its remainder was taken off.
    std::optional<Polynomial> dividend{};
  };

  Polynomial define(Symbol symbol);
  Polynomial sourceOf(const Polynomial &value, const Integer &modulus) const;
  Polynomial exactQuotient(const Polynomial &multiple, const Integer &modulus);
  Bounds boundByTerms(Polynomial value) const;
  std::optional<Integer> expandQuotient(Polynomial &value) const;
  Integer expandQuotients(Polynomial &value) const;
  std::optional<Polynomial> tieDigits(Polynomial value);
  std::optional<Polynomial> roundOff(Polynomial value, Integer multiple,
                                     std::optional<int> wrapped);

  std::vector<bool> &choices;
  size_t choicesUsed = 0;
  llvm::SmallVector<Symbol, 8> symbols;
  /// What the choices so far say about some forms.
  llvm::SmallVector<std::pair<Polynomial, Bounds>, 4> assumed;
};

} // namespace bfly::verify
