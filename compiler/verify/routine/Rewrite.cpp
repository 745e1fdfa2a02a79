// Two identities between integers, for results whose remainders do not cancel as they stand.

#include "verify/routine/Case.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {

/// The modulus must divide the multiple on every input.
Polynomial Case::exactQuotient(const Polynomial &multiple, const Integer &modulus) {
  return define({Symbol::Quotient, bound(multiple).over(modulus), multiple, modulus});
}

/// A middle digit of N, floor(N / a) mod b, is (N mod ab - N mod a) / a. That ties it to the digits
/// above and below it.
std::optional<Polynomial> Case::tieDigits(Polynomial value) {
  bool hasDigit = false;
  for (const Monomial &term : Polynomial(value).terms) {
    if (!term.isLinear() || symbols[term.x].kind != Symbol::Remainder)
      continue;
    // These are copies, since new symbols move the old.
    const Symbol digit = symbols[term.x];
    if (digit.bounds.lo != 0 || digit.source.isConstant() ||
        digit.source != Polynomial::symbol(digit.source.terms[0].x))
      continue;
    const Symbol upper = symbols[digit.source.terms[0].x];
    if (!upper.dividend)
      continue;
    const Polynomial both = remainder(*upper.dividend, upper.modulus * digit.modulus, 0);
    const Polynomial tied =
        exactQuotient(both - remainder(*upper.dividend, upper.modulus, 0), upper.modulus);
    value = value + scale(tied - Polynomial::symbol(term.x), term.coefficient);
    hasDigit = true;
  }
  return hasDigit ? std::optional(value) : std::nullopt;
}

/// Plantard's argument. With its quotients written out, the value has fractions for coefficients.
/// Rounding them gives an integer, and leaves a rest that is one too. If the rest's bounds hold
/// just one integer, it is that. The remainder `wrapped` is first written as source - modulus * j.
/// `value` has its quotients written out already, which has multiplied it by `multiple`.
std::optional<Polynomial> Case::roundOff(Polynomial value, Integer multiple,
                                         std::optional<int> wrapped) {
  Polynomial whole;
  if (wrapped) {
    const Symbol symbol = symbols[*wrapped];
    const Polynomial gap = symbol.source - Polynomial::symbol(*wrapped);
    const Integer coefficient = value.coefficientOf(*wrapped);
    if (mod(coefficient * symbol.modulus, multiple) != 0)
      return std::nullopt;
    // This adds coefficient * modulus * j to the multiple of the value, and `whole` takes it off.
    value = value + scale(gap, coefficient);
    whole = scale(exactQuotient(gap, symbol.modulus),
                  -floorDiv(coefficient * symbol.modulus, multiple));
    multiple *= expandQuotients(value);
  }

  Polynomial rounded;
  for (const Monomial &term : value.terms)
    rounded.add({floorDiv(term.coefficient * 2 + multiple, multiple * 2), term.x, term.y});
  const Bounds rest = boundByTerms(value - scale(rounded, multiple)).over(multiple);
  return rest.lo == rest.hi ? std::optional(whole + rounded + rest.lo) : std::nullopt;
}

bool Case::rewrite(const Polynomial &value, llvm::function_ref<bool(const Polynomial &)> accepts) {
  auto offer = [&](const std::optional<Polynomial> &same) { return same && accepts(*same); };
  if (offer(tieDigits(value)))
    return true;
  Polynomial expanded = value;
  const Integer multiple = expandQuotients(expanded);
  if (multiple == 1)
    return false;
  return offer(roundOff(expanded, multiple, std::nullopt)) ||
         llvm::any_of(expanded.terms, [&](const Monomial &term) {
           return term.isLinear() && symbols[term.x].kind == Symbol::Remainder &&
                  offer(roundOff(expanded, multiple, term.x));
         });
}

} // namespace bfly::verify
