// Defines remainders and quotients as symbols, bounds polynomials in them, and reduces those mod q.

#include "verify/routine/Case.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace bfly::verify {
namespace {

Bounds hull(std::initializer_list<Integer> values) { return {std::min(values), std::max(values)}; }

/// A polynomial as factor * form + constant. The form has coprime coefficients, the first of them
/// positive, so all polynomials that rise and fall together share it.
struct Split {
  Polynomial form;
  Integer factor;

  explicit Split(const Polynomial &value) : form(value) {
    form.constant = 0;
    for (const Monomial &term : llvm::reverse(form.terms)) {
      const Integer common = gcd(abs(factor), abs(term.coefficient));
      factor = term.coefficient < 0 ? -common : common;
    }
    for (Monomial &term : form.terms)
      term.coefficient = floorDiv(term.coefficient, factor);
  }
};

} // namespace

Polynomial Case::define(Symbol symbol) {
  symbols.push_back(std::move(symbol));
  return Polynomial::symbol(symbols.size() - 1);
}

/// Replaces the latest quotient by its definition. To stay in the integers this multiplies the
/// value by a factor, which it returns. Definitions use earlier symbols only, so repeats end.
std::optional<Integer> Case::expandQuotient(Polynomial &value) const {
  for (const Monomial &term : llvm::reverse(value.terms)) {
    const Symbol &symbol = symbols[term.x];
    if (!term.isLinear() || symbol.kind != Symbol::Quotient)
      continue;
    const Integer common = gcd(abs(term.coefficient), symbol.modulus);
    Integer factor = floorDiv(symbol.modulus, common);
    const Polynomial rest = value - scale(Polynomial::symbol(term.x), term.coefficient);
    value = scale(rest, factor) + scale(symbol.source, floorDiv(term.coefficient, common));
    return factor;
  }
  return std::nullopt;
}

Integer Case::expandQuotients(Polynomial &value) const {
  Integer multiple(1);
  while (const std::optional<Integer> factor = expandQuotient(value))
    multiple *= *factor;
  return multiple;
}

Bounds Case::boundByTerms(Polynomial value) const {
  Bounds result{value.constant, value.constant};
  auto take = [&](int x) {
    auto *term = llvm::find_if(
        value.terms, [&](const Monomial &other) { return other.x == x && other.isLinear(); });
    return term == value.terms.end() ? Integer() : std::exchange(term->coefficient, Integer());
  };
  // A factor read with another sign is x + R, so a product c x y may come with d x + e y. That
  // sum is linear in x and in y, and has its extremes at the corners.
  for (const Monomial &term : value.terms) {
    if (term.isLinear())
      continue;
    const Integer d = take(term.x);
    const Integer e = take(term.y);
    const auto &[xLo, xHi] = symbols[term.x].bounds;
    const auto &[yLo, yHi] = symbols[term.y].bounds;
    auto at = [&](const Integer &x, const Integer &y) {
      return (term.coefficient * y + d) * x + e * y;
    };
    result.add(hull({at(xLo, yLo), at(xLo, yHi), at(xHi, yLo), at(xHi, yHi)}));
  }
  for (const Monomial &term : value.terms)
    if (term.isLinear())
      result.add(symbols[term.x].bounds.times(term.coefficient));
  return result;
}

Bounds Case::bound(const Polynomial &value) const {
  if (value.isConstant())
    return {value.constant, value.constant};
  Bounds result = boundByTerms(value);
  if (!assumed.empty()) {
    const Split split(value);
    for (const auto &[form, bounds] : assumed) {
      if (form != split.form)
        continue;
      const Bounds scaled = bounds.times(split.factor);
      result.narrow({scaled.lo + value.constant, scaled.hi + value.constant});
    }
  }
  Polynomial expanded = value;
  if (const std::optional<Integer> factor = expandQuotient(expanded))
    result.narrow(bound(expanded).over(*factor));
  return result;
}

bool Case::atLeast(const Polynomial &x, const Polynomial &y) {
  const Polynomial gap = x - y;
  Bounds bounds = bound(gap);
  if (bounds.lo >= 0 || bounds.hi < 0)
    return bounds.lo >= 0;
  if (choicesUsed == choices.size())
    choices.push_back(false);
  const bool holds = choices[choicesUsed++];
  if (holds)
    bounds.lo = 0;
  else
    bounds.hi = -1;

  const Split split(gap);
  if (split.factor < 0)
    std::swap(bounds.lo, bounds.hi);
  assumed.emplace_back(split.form, Bounds{ceilDiv(bounds.lo - gap.constant, split.factor),
                                          floorDiv(bounds.hi - gap.constant, split.factor)});
  return holds;
}

/// The one form that congruent values share.
Polynomial Case::sourceOf(const Polynomial &value, const Integer &modulus) const {
  Polynomial source(value.constant);
  for (const Monomial &term : value.terms) {
    const Symbol &symbol = symbols[term.x];
    if (term.isLinear() && symbol.kind == Symbol::Remainder && symbol.modulus >= modulus)
      source = source + scale(symbol.source, term.coefficient);
    else
      source.add(term);
  }
  return source.centred(modulus);
}

std::optional<Polynomial> Case::findRemainder(const Polynomial &value, const Integer &modulus,
                                              int64_t base) const {
  const Polynomial source = sourceOf(value, modulus);
  for (const auto &[index, symbol] : llvm::enumerate(symbols))
    if (symbol.kind == Symbol::Remainder && symbol.modulus == modulus && symbol.bounds.lo == base &&
        symbol.source == source)
      return Polynomial::symbol(index);
  return std::nullopt;
}

Polynomial Case::remainder(const Polynomial &value, const Integer &modulus, int64_t base) {
  if (std::optional<Polynomial> known = findRemainder(value, modulus, base))
    return std::move(*known);
  const Polynomial source = sourceOf(value, modulus);
  const Bounds bounds = bound(source);
  const Integer wraps = floorDiv(bounds.lo - base, modulus);
  if (wraps == floorDiv(bounds.hi - base, modulus))
    return source - wraps * modulus;
  return define({Symbol::Remainder, {Integer(base), modulus + base - 1}, source, modulus});
}

Polynomial Case::quotient(const Polynomial &value, const Integer &modulus) {
  const Bounds bounds = bound(value);
  const Polynomial multiple = value - remainder(value, modulus, 0);
  return define({Symbol::Quotient,
                 {floorDiv(bounds.lo, modulus), floorDiv(bounds.hi, modulus)},
                 multiple,
                 modulus,
                 value});
}

bool Case::express(Polynomial value, Field field, Summary &summary) const {
  auto reduce = [&](const Integer &x) { return Residue(int64_t(mod(x, Integer(field.q)))); };
  // Mod a power of two, a remainder by a multiple of q is its source.
  for (int index = symbols.size(); field.isPowerOfTwo() && index-- > 0;)
    if (symbols[index].kind == Symbol::Remainder && symbols[index].modulus >= field.q)
      value = value +
              scale(symbols[index].source - Polynomial::symbol(index), value.coefficientOf(index));
  const Residue multiple = reduce(expandQuotients(value));
  if (!field.isUnit(multiple))
    return false;

  summary.constant = reduce(value.constant);
  summary.terms.clear();
  for (const Monomial &term : value.terms) {
    const Residue coefficient = reduce(term.coefficient);
    if (coefficient == 0)
      continue;
    // Leaves are the first symbols, and x is the later factor.
    if (symbols[term.x].kind != Symbol::Leaf)
      return false;
    summary.terms.push_back({coefficient, int8_t(term.x), int8_t(term.y)});
  }
  const Residue inverse = field.inverse(multiple);
  summary.constant = field.multiply(summary.constant, inverse);
  for (LeafProduct &term : summary.terms)
    term.coefficient = field.multiply(term.coefficient, inverse);
  return true;
}

} // namespace bfly::verify
