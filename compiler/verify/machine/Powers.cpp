// The part of the domain that only a kernel with an inverse uses: which words are powers of one
// polynomial, and which are 0 exactly if one of some polynomials is.

#include "verify/machine/Cut.h"
#include "verify/machine/Domain.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {
namespace {

/// Far above any exponent of an inverse, and far below an overflow.
constexpr uint64_t maxExponent = uint64_t{1} << 40;

} // namespace

/// Any word is the first power of itself.
void Domain::startPower(Vector &vector, unsigned lane) const {
  vector.powers[lane] = {std::make_shared<const Samples>(pointsOf(vector, lane).vec()),
                         vector.facts[lane].degree};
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

  const Power &other = powerOf(term.y);
  power.coefficient = field.multiply(power.coefficient, other.coefficient);
  power.exponent += other.exponent;
  if (other.base != power.base || power.exponent > maxExponent)
    return startPower(result, lane);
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

} // namespace bfly::verify
