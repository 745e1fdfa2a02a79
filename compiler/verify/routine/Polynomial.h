// Polynomials of degree at most 2 in numbered symbols, over the integers.

#pragma once

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace bfly::verify {

/// As long as it needs to be, so nothing overflows.
using Integer = llvm::DynamicAPInt;

/// coefficient * symbol x * symbol y, where x >= y and `absent` stands for a factor of 1.
struct Monomial {
  static constexpr int absent = -1;
  Integer coefficient;
  int x = absent;
  int y = absent;

  bool isLinear() const { return y == absent; }
  bool operator==(const Monomial &) const = default;
};

struct Polynomial {
  Integer constant;
  /// Sorted by x and then y. None is constant, and no coefficient is 0.
  llvm::SmallVector<Monomial, 4> terms;

  Polynomial(int64_t constant = 0) : constant(constant) {}
  Polynomial(const Integer &constant) : constant(constant) {}
  static Polynomial symbol(int index);

  bool isConstant() const { return terms.empty(); }
  void add(const Monomial &term);
  /// That of the symbol's linear term.
  Integer coefficientOf(int symbol) const;
  /// Congruent mod the modulus, with each coefficient as near 0 as it can be.
  Polynomial centred(const Integer &modulus) const;

  bool operator==(const Polynomial &) const = default;
};

Polynomial operator+(Polynomial x, const Polynomial &y);
Polynomial operator-(const Polynomial &x, const Polynomial &y);
Polynomial scale(Polynomial x, const Integer &factor);
/// Fails if the degree would pass 2.
std::optional<Polynomial> multiply(const Polynomial &x, const Polynomial &y);

} // namespace bfly::verify
