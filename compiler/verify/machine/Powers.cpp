// The part of the domain that only a kernel with an inverse uses: which words are products of
// powers, and which are 0 exactly if one of some polynomials is.

#include "verify/machine/Cut.h"
#include "verify/machine/Domain.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {
namespace {

/// Far above any exponent of an inverse, and far below an overflow.
constexpr uint64_t maxExponent = uint64_t{1} << 40;
/// Bounds the memory for one word.
constexpr size_t maxFactors = 64;

/// Multiplies by other powers. Returns whether the result is still a `Power`.
bool multiply(Power &power, const Power &other, Field field) {
  power.coefficient = field.multiply(power.coefficient, other.coefficient);
  if (power.isGuarded() != other.isGuarded())
    return false;
  if (!power.isGuarded()) {
    power.factors[0].exponent += other.factors[0].exponent;
    return power.factors[0].base == other.factors[0].base &&
           power.factors[0].exponent <= maxExponent;
  }
  for (const Power::Factor &factor : other.factors) {
    auto *same =
        llvm::find_if(power.factors, [&](const auto &own) { return own.base == factor.base; });
    if (same == power.factors.end())
      power.factors.push_back(factor);
    else
      same->exponent = (same->exponent + factor.exponent) % (field.q - 1);
  }
  // A guarded base is never 0, so by Fermat's theorem its power q - 1 is 1.
  llvm::erase_if(power.factors, [](const Power::Factor &factor) { return factor.exponent == 0; });
  return power.factors.size() <= maxFactors;
}

/// Whether a word is 0 exactly if its polynomial is 0 mod q, and is otherwise positive.
bool isReduced(const Fact &fact, Field field) {
  return fact.kind == Fact::Congruent && fact.range().hi < fact.width().count() / 2 &&
         Range{0, field.q - 1}.contains(fact.range());
}

} // namespace

/// Any word is the first power of itself.
void Domain::startPower(Vector &vector, unsigned lane) const {
  const Base base{pointsOf(vector, lane).vec(), vector.facts[lane].degree};
  vector.powers[lane] = {{{std::make_shared<const Base>(base)}}};
}

/// `first` is the lane for which the routine was found.
void Domain::derivePower(Vector &result, unsigned lane, const Routine &routine, unsigned first) {
  const Summary &summary = *routine.summary;
  if (summary.constant != 0 || summary.terms.size() != 1)
    return startPower(result, lane);
  auto powerOf = [&](int8_t leaf) -> const Power & {
    const Place place = routine.leaves[leaf];
    return place.vector->powers[place.lane + lane - first];
  };
  const LeafProduct &term = summary.terms[0];
  Power &power = result.powers[lane] = powerOf(term.x);
  power.coefficient = field.multiply(power.coefficient, term.coefficient);
  if (term.y == LeafProduct::absent)
    return;

  if (!multiply(power, powerOf(term.y), field))
    return startPower(result, lane);
  if (power.isGuarded())
    return;
  if (const std::optional<Samples> inverse = inversion->asInverse(power)) {
    llvm::copy(*inverse, pointsFor(result, lane));
    result.facts[lane].degree = 1;
    // It may be inverted in turn. Otherwise it may be on the way to the inverse of a higher power.
    if (inversion->nests())
      startPower(result, lane);
  }
}

std::optional<int64_t> Domain::testOf(const Vector &vector, unsigned lane) {
  const Fact &fact = vector.facts[lane];
  return inversion->testOf(fact, fact.kind == Fact::Congruent ? pointsOf(vector, lane).vec()
                                                              : Samples(pointCount));
}

/// An unsigned minimum that has no value mod q is still 0 exactly if an operand is.
void Domain::deriveZeroTests(Vector &result) {
  for (auto [lane, fact] : llvm::enumerate(result.facts)) {
    if (fact.kind != Fact::Open && fact.kind != Fact::Lost)
      continue;
    const std::optional<int64_t> x = testOf(*result.x, lane);
    if (const std::optional<int64_t> y = x ? testOf(*result.y, lane) : std::nullopt)
      fact = {
          .kind = Fact::ZeroTest, .bits = fact.bits, .tested = uint32_t(inversion->join(*x, *y))};
  }
}

/// The maximum of a reduced word and 1 guards it against being 0. That is no polynomial of low
/// degree, so it counts as a new variable, and as a base that remembers what it guards.
void Domain::deriveGuard(Vector &result, unsigned lane) {
  const Fact &word = result.x->facts[lane];
  if (!inverseIsVariable(field) || !isReduced(word, field) || result.y->facts[lane].value() != 1U ||
      result.y->facts[lane].bits != word.bits)
    return;
  result.facts[lane] = Fact::congruent({1, std::max<int64_t>(word.range().hi, 1)}, 1, word.width());
  llvm::copy(drawSamples(random, field, pointCount), pointsFor(result, lane));
  const Base base{pointsOf(*result.x, lane).vec(), word.degree, true};
  result.powers[lane] = {{{std::make_shared<const Base>(base)}}};
}

/// x & (n > 0) is the inverse of n, if x is the inverse of the base that guards n.
void Domain::deriveClearing(Vector &result, unsigned lane) {
  const Fact &word = result.x->facts[lane];
  if (word.kind != Fact::Congruent || result.y->facts[lane].kind == Fact::Poison)
    return;
  const auto [mask, at] = result.y->originOf(lane);
  if (!mask->x || mask->op != Op::GreaterS || !isReduced(mask->x->facts[at], field) ||
      mask->y->facts[at].value() != 0U || mask->x->facts[at].bits != word.bits ||
      mask->y->facts[at].bits != word.bits)
    return;
  const Range range{std::min<int64_t>(word.lo, 0), std::max<int64_t>(word.range().hi, 0)};
  const Base tested{pointsOf(*mask->x, at).vec(), mask->x->facts[at].degree};
  const std::optional<Samples> inverse =
      inversion->asClearedInverse(result.x->powers[lane], tested);
  if (!inverse || range.span() >= word.width().count())
    return;
  result.facts[lane] = Fact::congruent(range, 1, word.width());
  llvm::copy(*inverse, pointsFor(result, lane));
  startPower(result, lane);
}

} // namespace bfly::verify
