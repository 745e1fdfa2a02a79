// Sorts polynomials into classes, draws a variable for each, and keeps the sets that the flag
// tests.

#include "verify/machine/Inversion.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The values over the first nonzero one of `divisors`, or all 0 if there is none.
Samples overLeading(ArrayRef<Residue> values, ArrayRef<Residue> divisors, Field field) {
  Samples result(values.size());
  const auto *leading = find_if(divisors, [](Residue value) { return value != 0; });
  if (leading != divisors.end())
    field.addMultiple(result.data(), field.inverse(*leading), values.data(), values.size());
  return result;
}

} // namespace

int64_t Inversion::classify(ArrayRef<Residue> values) {
  ++uses;
  const auto [entry, isNew] = classes.try_emplace(overLeading(values, values, field), sets.size());
  if (isNew) {
    sets.push_back({&entry->first});
    storedValues += values.size();
  }
  return entry->second;
}

Samples Inversion::invert(const Samples &values) {
  Samples &variable = variables[classify(values)];
  // Code computes the true inverse of a constant. The member of its class is 1.
  if (variable.empty())
    variable =
        all_equal(values) ? Samples(values.size(), 1) : drawSamples(random, field, values.size());
  return overLeading(variable, values, field);
}

Samples Inversion::invertNorm(const Samples &norm) {
  norms.insert(classify(norm));
  return inverseIsVariable(field) ? invert(norm) : norm;
}

std::optional<Samples> Inversion::asInverse(const Power &power) {
  // The norm is itself a power of the base in the inverse of a square. A power of no higher degree
  // than a norm may be a part of one, and stays a polynomial.
  const auto &[base, whole] = power.factors[0];
  if (!inverseIsVariable(field) || isExhausted() || whole % (field.q - 2) != 0)
    return std::nullopt;
  const uint64_t exponent = whole / (field.q - 2);
  if (exponent * base->degree > degrees.norm || whole * base->degree <= degrees.norm)
    return std::nullopt;

  Samples norm = base->values;
  for (Residue &value : norm)
    value = field.power(value, exponent);
  return multipleOfInverse(power.coefficient, norm);
}

std::optional<Samples> Inversion::asClearedInverse(const Power &power, const Base &tested) {
  if (!inverseIsVariable(field) || isExhausted() || power.factors.size() != 1)
    return std::nullopt;
  const auto &[base, exponent] = power.factors[0];
  ++uses;
  if (!base->isGuarded || exponent != field.q - 2 || base->values != tested.values ||
      std::max(base->degree, tested.degree) > degrees.norm)
    return std::nullopt;
  return multipleOfInverse(power.coefficient, base->values);
}

Samples Inversion::multipleOfInverse(Residue coefficient, const Samples &values) {
  Samples result(values.size());
  field.addMultiple(result.data(), coefficient, invert(values).data(), values.size());
  return result;
}

std::optional<int64_t> Inversion::testOf(const Fact &fact, ArrayRef<Residue> points) {
  if (isExhausted())
    return std::nullopt;
  if (fact.kind == Fact::ZeroTest)
    return fact.tested;
  if (fact.kind == Fact::Constant)
    return classify(Samples(points.size(), fact.lo != 0));
  // Between -q and q, only 0 is a multiple of q or of R.
  const int64_t limit = field.q - 1;
  if (fact.kind == Fact::Congruent && Range{-limit, limit}.contains(fact.range()) &&
      fact.degree <= degrees.function)
    return classify(points);
  return std::nullopt;
}

int64_t Inversion::join(int64_t x, int64_t y) {
  ++uses;
  sets.push_back({nullptr, x, y});
  return sets.size() - 1;
}

bool Inversion::testsTheNorms(int64_t test) const {
  std::vector<bool> tested(sets.size());
  tested[test] = true;
  for (int64_t index = sets.size(); index-- > 0;) {
    const Set &set = sets[index];
    if (!set.members && tested[index])
      tested[set.x] = tested[set.y] = true;
    if (set.members && tested[index] != norms.contains(index) &&
        any_of(*set.members, [](Residue value) { return value != 1; }))
      return false;
  }
  return true;
}

} // namespace bfly::verify
