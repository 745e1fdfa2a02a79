// Polynomials over bounded integer symbols, with a power of two as their denominator.

#pragma once

#include "ir/Formula.h"
#include "ir/Interval.h"

#include <array>

namespace bfly {

class Polynomial {
public:
  static constexpr unsigned maxDegree = 4;

  struct Monomial {
    unsigned degree = 0;
    /// The first `degree` count, in rising order and repeated for powers. The rest are 0.
    std::array<uint16_t, maxDegree> factors{};
    Integer numerator = 0;

    llvm::ArrayRef<uint16_t> symbols() const { return {factors.data(), degree}; }
    bool operator==(const Monomial &) const = default;
  };

  Polynomial() = default;
  static Polynomial constant(Integer value);
  static Polynomial symbol(unsigned number);

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator*(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * constant(-1); }
  Polynomial operator+(int64_t value) const { return *this + constant(value); }
  Polynomial dividedByPowerOfTwo(unsigned bits) const;
  /// Each coefficient moved by a multiple of 2^bits, as near to 0 as it goes.
  Polynomial centred(unsigned bits) const;
  bool operator==(const Polynomial &) const = default;

  /// False once it has outgrown 128 bits, the degree or a few dozen terms. It then means nothing,
  /// and nor does anything made from it.
  bool isManageable() const { return !outgrown; }
  bool isConstant() const;
  /// Bounds it, given that its value is an integer. -2^61..2^61 stands for no bound at all.
  Interval bound(llvm::ArrayRef<Interval> symbols) const;

  llvm::ArrayRef<Monomial> terms() const { return sorted; }
  unsigned denominatorBits() const { return shift; }

private:
  void include(const Monomial &term);
  void normalise();

  /// By degree, and then by symbols.
  llvm::SmallVector<Monomial, 4> sorted;
  unsigned shift = 0;
  bool outgrown = false;
};

} // namespace bfly
