// Sums, products and bounds of polynomials. Whatever outgrows its limits is marked, and never
// wraps.

#include "arith/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

constexpr size_t maxTerms = 32;
/// Leaves room to centre a numerator on a whole word more.
constexpr unsigned maxShift = 92;
constexpr Integer maxNumerator = Integer{1} << 126;
constexpr int64_t maxBound = int64_t{1} << 61;

} // namespace

Polynomial Polynomial::constant(Integer value) {
  Polynomial result;
  if (value != 0)
    result.sorted.push_back({0, {}, value});
  return result;
}

Polynomial Polynomial::symbol(unsigned number) {
  Polynomial result;
  result.sorted.push_back({1, {static_cast<uint16_t>(number)}, 1});
  return result;
}

void Polynomial::include(const Monomial &term) {
  auto before = [](const Monomial &a, const Monomial &b) {
    return std::tie(a.degree, a.factors) < std::tie(b.degree, b.factors);
  };
  Monomial *place = llvm::lower_bound(sorted, term, before);
  if (place == sorted.end() || before(term, *place))
    sorted.insert(place, term);
  else
    outgrown |= __builtin_add_overflow(place->numerator, term.numerator, &place->numerator);
}

void Polynomial::normalise() {
  llvm::erase_if(sorted, [](const Monomial &term) { return term.numerator == 0; });
  Integer bits = 0;
  for (const Monomial &term : sorted) {
    bits |= term.numerator;
    outgrown |= term.numerator <= -maxNumerator || term.numerator >= maxNumerator;
  }
  unsigned common = 0;
  while (common < shift && !(bits >> std::min(common, 127U) & 1))
    ++common;
  for (Monomial &term : sorted)
    term.numerator >>= common;
  shift -= common;
  outgrown |= shift > maxShift || sorted.size() > maxTerms;
  if (outgrown) {
    sorted.clear();
    shift = 0;
  }
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum;
  sum.shift = std::max(shift, other.shift);
  sum.outgrown = outgrown || other.outgrown;
  for (const Polynomial *part : {this, &other})
    for (Monomial term : part->sorted) {
      const Integer scale = Integer{1} << (sum.shift - part->shift);
      sum.outgrown |= scale != 1 && __builtin_mul_overflow(term.numerator, scale, &term.numerator);
      sum.include(term);
    }
  sum.normalise();
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial product;
  product.shift = shift + other.shift;
  product.outgrown = outgrown || other.outgrown;
  for (const Monomial &left : sorted)
    for (const Monomial &right : other.sorted) {
      Monomial term{left.degree + right.degree};
      if (term.degree > maxDegree ||
          __builtin_mul_overflow(left.numerator, right.numerator, &term.numerator)) {
        product.outgrown = true;
        continue;
      }
      std::ranges::merge(left.symbols(), right.symbols(), term.factors.begin());
      product.include(term);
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

Polynomial Polynomial::centred(unsigned bits) const {
  Polynomial result = *this;
  const Integer modulus = Integer{1} << (bits + shift);
  for (Monomial &term : result.sorted)
    term.numerator = ((term.numerator + modulus / 2) & (modulus - 1)) - modulus / 2;
  result.normalise();
  return result;
}

bool Polynomial::isConstant() const {
  return !outgrown && (sorted.empty() || sorted.back().degree == 0);
}

Interval Polynomial::bound(llvm::ArrayRef<Interval> symbols) const {
  bool overflows = outgrown;
  auto times = [&](Integer a, int64_t b) {
    overflows |= __builtin_mul_overflow(a, b, &a);
    return a;
  };
  Integer lo = 0, hi = 0;
  for (const Monomial &term : sorted) {
    Integer least = term.numerator, most = least;
    for (unsigned symbol : term.symbols()) {
      const auto [a, b] = symbols[symbol];
      std::tie(least, most) =
          least == most
              ? std::minmax({times(least, a), times(least, b)})
              : std::minmax({times(least, a), times(least, b), times(most, a), times(most, b)});
    }
    overflows |= __builtin_add_overflow(lo, least, &lo);
    overflows |= __builtin_add_overflow(hi, most, &hi);
  }
  const bool fraction = (lo & ((Integer{1} << shift) - 1)) != 0;
  lo = (lo >> shift) + fraction;
  hi >>= shift;
  if (overflows || lo < -maxBound || hi > maxBound)
    return {-maxBound, maxBound};
  return {static_cast<int64_t>(lo), static_cast<int64_t>(hi)};
}

} // namespace bfly
