// The degree of a function, the chance that a wrong one passes a point, and the number of points
// that follows.

#include "verify/spec/Points.h"

#include "verify/spec/Definition.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr unsigned wantedErrorBits = 64;

/// These bound the memory: the points, and the values in all words of all parts of the function.
constexpr uint64_t maxPoints = 10000;
constexpr uint64_t maxSamples = 1 << 26;
/// An exact proof takes time as the square of this.
constexpr uint64_t maxExactWords = 2048;
/// A proof is tried in up to three ways, and four times the error covers that.
constexpr unsigned attemptBits = 2;

/// An upper bound on a positive number: at most mantissa * 2^exponent, with a mantissa of 32 bits.
class UpperBound {
public:
  /// Multiplies by a fraction whose parts are below 2^31.
  void scale(uint64_t numerator, uint64_t denominator) {
    normalise(mantissa * numerator);
    exponent -= 31;
    normalise(divideCeil(mantissa << 31, denominator));
  }
  /// The greatest k for which it is below 2^-k.
  int64_t bits() const { return -(exponent + 32); }

private:
  /// The value is at least 2^31.
  void normalise(uint64_t value) {
    for (mantissa = value; mantissa >> 32 != 0; ++exponent)
      mantissa = divideCeil(mantissa, 2);
  }

  uint64_t mantissa = uint64_t{1} << 31;
  int64_t exponent = -31;
};

/// The greatest chance that a function on Z_q^m of the given degree, not zero everywhere, is zero
/// at a random point, as a numerator and a denominator. For a prime q and a degree a (q - 1) + b
/// with b < q - 1, it is nonzero on at least (q - b) / q^(a + 1) of the points: the distance of the
/// Reed-Muller code. Gives nothing where that is too few for any allowed number of points.
///
/// Mod a power of two the bound is that for q = 2. A function that is not constant has a nonzero
/// difference f(x + h) - f(x), which has a lower degree and at most twice as many nonzero points.
std::optional<std::pair<uint64_t, uint64_t>> chanceOfZero(Field field, unsigned degree) {
  const uint64_t q = field.isPowerOfTwo() ? 2 : field.q;
  uint64_t all = q;
  for (unsigned a = degree / (q - 1); a > 0; --a) {
    all *= q;
    if (all > maxPoints * q)
      return std::nullopt;
  }
  return std::pair(all - (q - degree % (q - 1)), all);
}

} // namespace

Degrees degreesOf(const Contract &contract, ArrayRef<unsigned> inputs) {
  Degrees most;
  std::vector<unsigned> degrees;
  std::vector<bool> hasInverse;
  for (const Formula &formula : contract.function) {
    const bool inverts = formula.kind == Formula::Inverse;
    const bool inOperand =
        formula.hasOperands() && (hasInverse[formula.x] || (!inverts && hasInverse[formula.y]));
    hasInverse.push_back(inverts || inOperand);
    most.nestsInverses |= inverts && inOperand;

    unsigned degree = 0;
    if (formula.kind == Formula::Input) {
      degree = inputs.empty() ? 1 : inputs[formula.input];
    } else if (formula.kind == Formula::Product) {
      degree = degrees[formula.x] + degrees[formula.y];
    } else if (formula.kind == Formula::Inverse) {
      const unsigned norm = degrees[formula.x] * (contract.ring.n / formula.basis.blocks());
      most.norm = std::max(most.norm, norm);
      // The adjugate has one factor fewer than the norm.
      degree = norm - degrees[formula.x] + (inverseIsVariable(contract.field) ? 1 : norm);
    } else if (formula.hasOperands()) {
      degree = std::max(degrees[formula.x], degrees[formula.y]);
    }
    degrees.push_back(std::min(degree, unboundedDegree));
    most.function = std::max({most.function, most.norm, degree});
  }
  return most;
}

static uint64_t valuesAtAPoint(const Contract &contract) {
  uint64_t polynomials = contract.function.size() + contract.results.size();
  for (const Argument &input : contract.inputs)
    polynomials += input.count;
  return contract.ring.n * polynomials;
}

bool fitsInMemory(const Contract &contract, uint64_t points) {
  return points <= maxPoints && points * valuesAtAPoint(contract) <= maxSamples;
}

Expected<Points> choosePoints(const Contract &contract) {
  const unsigned degree = degreesOf(contract).function;
  const auto chance =
      degree < unboundedDegree ? chanceOfZero(contract.field, degree) : std::nullopt;

  UpperBound error;
  error.scale(1 << attemptBits, 1);
  // With an inverse, the points must also tell each polynomial from every multiple of every other.
  if (contract.inverts())
    for (const uint64_t factor : {1U << comparedBits, 1U << comparedBits, contract.field.q})
      error.scale(factor, 1);
  unsigned count = 0;
  for (; chance && count <= maxPoints &&
         (error.bits() < wantedErrorBits || count % pointGranule != 0);
       ++count)
    error.scale(chance->first, chance->second);

  if (!chance || count > maxPoints)
    return createStringError("its degree in the inputs is too high for this q: the limit is a "
                             "degree below 255 that needs at most 10,000 points");
  if (!fitsInMemory(contract, count))
    return createStringError("the function is too large: it has " +
                             Twine(valuesAtAPoint(contract)) + " values at each of " +
                             Twine(count) + " points, and the limit is 2^26 in all");
  return Points{count, unsigned(error.bits())};
}

std::optional<Points> exactPoints(const Contract &contract) {
  const uint64_t words = residuesIn(contract.inputs);
  const unsigned count = alignTo(words + 1, pointGranule);
  if (contract.inverts() || degreesOf(contract).function != 1 || words > maxExactWords ||
      !fitsInMemory(contract, count))
    return std::nullopt;
  return Points{count, UINT_MAX, true};
}

// The standard's distributions differ between libraries.
uint64_t draw(Random &random, uint64_t bound) {
  const uint64_t limit = UINT64_MAX - UINT64_MAX % bound;
  uint64_t value = random();
  while (value >= limit)
    value = random();
  return value % bound;
}

Samples drawSamples(Random &random, Field field, size_t count) {
  Samples values(count);
  for (Residue &value : values)
    value = draw(random, field.q);
  return values;
}

std::vector<Samples> drawInputs(const Contract &contract, Points points, Random &random) {
  std::vector<Samples> inputs;
  unsigned units = 0;
  for (const Argument &input : contract.inputs) {
    // An identity on all of Z_q holds on any range. Only a range of one value is used as such.
    const size_t count = input.count * input.length() * points.count;
    if (input.range.span() == 0) {
      inputs.emplace_back(count, contract.field.reduce(input.range.lo));
    } else if (points.isExact) {
      Samples &samples = inputs.emplace_back(count);
      for (size_t word = 0; word < count; word += points.count)
        samples[word + ++units] = 1;
    } else {
      inputs.push_back(drawSamples(random, contract.field, count));
    }
  }
  for (auto [input, samples] : zip_equal(contract.inputs, inputs))
    if (input.cacheOf)
      samples = defineCache(contract, input, inputs[*input.cacheOf]);
  return inputs;
}

} // namespace bfly::verify
