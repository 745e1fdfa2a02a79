#include "verify/Points.h"

#include "verify/Definition.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr unsigned wantedErrorBits = 64;

/// These bound the memory: the points, and the values in all words of all parts of the function.
constexpr double maxPoints = 10000;
constexpr double maxSamples = 1 << 26;

/// -log2 of the greatest chance that a function on Z_q^m of the given degree, not zero everywhere,
/// is zero at a random point. For a prime q and a degree a (q - 1) + b with b < q - 1, it is
/// nonzero on at least (1 - b/q) / q^a of the points: the distance of the Reed-Muller code.
///
/// Mod a power of two the bound is that for q = 2. A function that is not constant has a nonzero
/// difference f(x + h) - f(x), which has a lower degree and at most twice as many nonzero points.
double bitsPerPoint(Field field, unsigned degree) {
  const uint32_t q = field.isPowerOfTwo() ? 2 : field.q;
  const double nonzero = (1 - double(degree % (q - 1)) / q) / std::pow(q, degree / (q - 1));
  return -std::log2(1 - nonzero);
}

} // namespace

Degrees degreesOf(const Contract &contract, ArrayRef<unsigned> inputs) {
  Degrees most;
  std::vector<unsigned> degrees;
  std::vector<bool> hasInverse;
  for (const Formula &formula : contract.function) {
    const bool inverts = formula.kind == Formula::Inverse;
    const bool inOperand = formula.kind != Formula::Input &&
                           (hasInverse[formula.x] || (!inverts && hasInverse[formula.y]));
    hasInverse.push_back(inverts || inOperand);
    most.nestsInverses |= inverts && inOperand;

    unsigned degree = 0;
    if (formula.kind == Formula::Input) {
      degree = inputs.empty() ? 1 : inputs[formula.x];
    } else if (formula.kind == Formula::Product) {
      degree = degrees[formula.x] + degrees[formula.y];
    } else if (formula.kind == Formula::Inverse) {
      const unsigned norm = degrees[formula.x] * (contract.ring.n / formula.basis.blocks());
      most.norm = std::max(most.norm, norm);
      // The adjugate has one factor fewer than the norm.
      degree = norm - degrees[formula.x] + (inverseIsVariable(contract.field) ? 1 : norm);
    } else {
      degree = std::max(degrees[formula.x], degrees[formula.y]);
    }
    degrees.push_back(std::min(degree, unboundedDegree));
    most.function = std::max({most.function, most.norm, degree});
  }
  return most;
}

static double valuesAtAPoint(const Contract &contract) {
  size_t polynomials = contract.function.size() + contract.output.count;
  for (const Argument &input : contract.inputs)
    polynomials += input.count;
  return double(contract.ring.n) * polynomials;
}

bool fitsInMemory(const Contract &contract, double points) {
  return points <= maxPoints && points * valuesAtAPoint(contract) <= maxSamples;
}

Expected<Points> choosePoints(const Contract &contract) {
  const unsigned degree = degreesOf(contract).function;
  // The factor just below 1 covers the rounding of the logarithm.
  const double bits = bitsPerPoint(contract.field, degree) * (1 - 1e-9);
  // Two bits pay for three attempts. With an inverse, the points must also tell each polynomial
  // from every multiple of every other.
  const double spent =
      2 + (contract.inverts() ? 2 * comparedBits + std::log2(contract.field.q) : 0);
  const double most = (wantedErrorBits + spent) / bits + pointGranule;
  if (degree >= unboundedDegree || bits <= 0 || most > maxPoints)
    return createStringError("its degree in the inputs is too high for this q: the limit is a "
                             "degree below 255 that needs at most 10,000 points");
  if (!fitsInMemory(contract, most))
    return createStringError("the function is too large: it has " +
                             Twine(uint64_t(valuesAtAPoint(contract))) + " values at each of " +
                             Twine(uint64_t(most)) + " points, and the limit is 2^26 in all");
  const unsigned count = alignTo(uint64_t((wantedErrorBits + spent) / bits) + 1, pointGranule);
  return Points{count, unsigned(count * bits - spent)};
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

std::vector<Samples> drawInputs(const Contract &contract, unsigned points, Random &random) {
  std::vector<Samples> inputs;
  for (const Argument &input : contract.inputs) {
    // An identity on all of Z_q holds on any range. Only a range of one value is used as such.
    const size_t count = input.count * input.length() * points;
    inputs.push_back(input.range.width() == 0
                         ? Samples(count, contract.field.reduce(input.range.lo))
                         : drawSamples(random, contract.field, count));
  }
  for (auto [input, samples] : zip_equal(contract.inputs, inputs))
    if (input.cacheOf)
      samples = defineCache(contract, input, inputs[*input.cacheOf]);
  return inputs;
}

} // namespace bfly::verify
