// Polynomials over bounded integer symbols, with a power of two as their denominator.

#pragma once

#include "ir/Formula.h"
#include "ir/Interval.h"

#include <map>

namespace bfly {

class Polynomial {
public:
  /// Symbols in rising order, repeated for powers.
  using Monomial = llvm::SmallVector<unsigned, 4>;

  Polynomial() = default;
  static Polynomial constant(Integer value);
  static Polynomial symbol(unsigned number);

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator*(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * constant(-1); }
  Polynomial operator+(int64_t value) const { return *this + constant(value); }
  Polynomial dividedByPowerOfTwo(unsigned bits) const;
  /// Each coefficient reduced mod 2^bits. Requires whole coefficients.
  Polynomial lowBits(unsigned bits) const;
  bool operator==(const Polynomial &) const = default;

  /// Whether it is small enough to add, multiply and bound without overflow.
  bool isManageable() const;
  bool isConstant() const;
  /// Bounds it, given that its value is an integer. Ends past 2^61 are cut there.
  Interval bound(llvm::ArrayRef<Interval> symbols) const;

  const std::map<Monomial, Integer> &numerators() const { return terms; }
  unsigned denominatorBits() const { return shift; }

private:
  void normalise();

  std::map<Monomial, Integer> terms;
  unsigned shift = 0;
};

} // namespace bfly
