// Sums, multiples and products, with the terms kept sorted.

#include "verify/routine/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {

Polynomial Polynomial::symbol(int index) {
  Polynomial result;
  result.terms.push_back({Integer(1), index});
  return result;
}

void Polynomial::add(const Monomial &term) {
  if (term.coefficient == 0)
    return;
  auto *place = llvm::find_if(terms, [&](const Monomial &other) {
    return std::pair(other.x, other.y) >= std::pair(term.x, term.y);
  });
  if (place == terms.end() || place->x != term.x || place->y != term.y)
    place = terms.insert(place, {Integer(), term.x, term.y});
  place->coefficient += term.coefficient;
  if (place->coefficient == 0)
    terms.erase(place);
}

Integer Polynomial::coefficientOf(int symbol) const {
  for (const Monomial &term : terms)
    if (term.x == symbol && term.isLinear())
      return term.coefficient;
  return {};
}

Polynomial Polynomial::centred(const Integer &modulus) const {
  const Integer half = modulus / 2;
  auto centre = [&](const Integer &value) {
    const Integer near = mod(value + half, modulus) - half;
    // An integer that was once long stays on the heap, and so does all that is made from it.
    return modulus < INT64_MAX ? Integer(int64_t(near)) : near;
  };
  Polynomial result(centre(constant));
  for (const Monomial &term : terms)
    result.add({centre(term.coefficient), term.x, term.y});
  return result;
}

Polynomial operator+(Polynomial x, const Polynomial &y) {
  x.constant += y.constant;
  for (const Monomial &term : y.terms)
    x.add(term);
  return x;
}

Polynomial operator-(const Polynomial &x, const Polynomial &y) { return scale(y, Integer(-1)) + x; }

Polynomial scale(Polynomial x, const Integer &factor) {
  if (factor == 0)
    return {};
  x.constant *= factor;
  for (Monomial &term : x.terms)
    term.coefficient *= factor;
  return x;
}

std::optional<Polynomial> multiply(const Polynomial &x, const Polynomial &y) {
  Polynomial product = scale(x, y.constant);
  for (const Monomial &right : y.terms) {
    product.add({x.constant * right.coefficient, right.x, right.y});
    for (const Monomial &left : x.terms) {
      if (!left.isLinear() || !right.isLinear())
        return std::nullopt;
      product.add({left.coefficient * right.coefficient, std::max(left.x, right.x),
                   std::min(left.x, right.x)});
    }
  }
  return product;
}

} // namespace bfly::verify
