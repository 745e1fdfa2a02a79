#include "excess/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

Polynomial Polynomial::constant(Integer value) {
  Polynomial result;
  if (value != 0)
    result.terms[{}] = value;
  return result;
}

Polynomial Polynomial::symbol(unsigned number) {
  Polynomial result;
  result.terms[{number}] = 1;
  return result;
}

void Polynomial::normalise() {
  std::erase_if(terms, [](const auto &term) { return term.second == 0; });
  auto even = [](const auto &term) { return term.second % 2 == 0; };
  for (; shift > 0 && llvm::all_of(terms, even); --shift)
    for (Integer &numerator : llvm::make_second_range(terms))
      numerator /= 2;
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum;
  sum.shift = std::max(shift, other.shift);
  for (const Polynomial *part : {this, &other})
    for (const auto &[monomial, numerator] : part->terms)
      sum.terms[monomial] += numerator * (Integer{1} << (sum.shift - part->shift));
  sum.normalise();
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial product;
  product.shift = shift + other.shift;
  for (const auto &[left, a] : terms)
    for (const auto &[right, b] : other.terms) {
      Monomial monomial = left;
      monomial.append(right);
      llvm::sort(monomial);
      product.terms[monomial] += a * b;
    }
  product.normalise();
  return product;
}

Polynomial Polynomial::dividedByPowerOfTwo(unsigned bits) const {
  Polynomial quotient = *this;
  quotient.shift += bits;
  quotient.normalise();
  return quotient;
}

Polynomial Polynomial::lowBits(unsigned bits) const {
  Polynomial result = *this;
  for (Integer &numerator : llvm::make_second_range(result.terms))
    numerator &= (Integer{1} << bits) - 1;
  result.normalise();
  return result;
}

// With symbols below 2^16, these limits keep even the difference of two such polynomials, over a
// common denominator, below 2^127.
bool Polynomial::isManageable() const {
  return terms.size() <= 32 && shift <= 36 && llvm::all_of(terms, [&](const auto &term) {
           if (term.first.size() > 4)
             return false;
           Integer limit = Integer{1} << std::min<size_t>(56, 82 + shift - 16 * term.first.size());
           return -limit < term.second && term.second < limit;
         });
}

bool Polynomial::isConstant() const {
  return llvm::all_of(terms, [](const auto &term) { return term.first.empty(); });
}

Interval Polynomial::bound(llvm::ArrayRef<Interval> symbols) const {
  Integer lo = 0, hi = 0;
  for (const auto &[monomial, numerator] : terms) {
    Integer least = numerator, most = numerator;
    for (unsigned symbol : monomial) {
      Interval range = symbols[symbol];
      std::tie(least, most) =
          std::minmax({least * range.lo, least * range.hi, most * range.lo, most * range.hi});
    }
    lo += least;
    hi += most;
  }
  auto cut = [](Integer x) {
    return static_cast<int64_t>(std::clamp(x, -(Integer{1} << 61), Integer{1} << 61));
  };
  return {cut(-(-lo >> shift)), cut(hi >> shift)};
}

} // namespace bfly
