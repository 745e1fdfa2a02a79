// One symbolic run proves the ranges outright, and leaves each output word congruent to some
// polynomial in the input words. That is compared with the definition at random points.

#include "verify/Prove.h"

#include "verify/Definition.h"
#include "verify/Regroup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr unsigned wantedErrorBits = 64;

/// These bound the memory: the points, and the values in all words of all parts of the function.
constexpr double maxPoints = 1 << 12;
constexpr double maxSamples = 1 << 27;

/// The search for a counterexample ends at whichever of these comes first.
constexpr unsigned maxTrials = 64;
constexpr uint64_t maxTrialSteps = 1 << 21;

/// -log2 of the greatest chance that a function on Z_q^m of the given degree, not zero everywhere,
/// is zero at a random point. For a degree a (q - 1) + b with b < q - 1, it is nonzero on at least
/// (1 - b/q) / q^a of the points: the distance of the Reed-Muller code.
double bitsPerPoint(uint32_t q, unsigned degree) {
  const double nonzero = (1 - double(degree % (q - 1)) / q) / std::pow(q, degree / (q - 1));
  return -std::log2(1 - nonzero);
}

/// Ample for a schoolbook product of one word at a time, and for any transform.
uint64_t stepBudget(const Contract &contract) {
  const uint64_t n = contract.n;
  uint64_t budget = 1 << 18;
  for (const Formula &formula : contract.function)
    budget += 1024 * n + (formula.kind == Formula::Product ? 32 * n * n : 0);
  return budget;
}

/// Uniform below the bound. The standard's distributions differ between libraries.
uint32_t draw(std::mt19937_64 &random, uint32_t bound) {
  const uint64_t limit = UINT64_MAX - UINT64_MAX % bound;
  uint64_t value = random();
  while (value >= limit)
    value = random();
  return value % bound;
}

/// The integer from range.lo up that equals the value mod 2^16.
int32_t readIn(Range range, int32_t value) { return range.lo + Word(value - range.lo); }

/// A word as the contract's types show it.
int32_t shown(Range declared, int32_t value) {
  return declared.hi >= wordCount / 2 ? int32_t{Word(value)} : int32_t{int16_t(value)};
}

std::optional<Obstacle> checkWord(const Contract &contract, const Domain &domain, unsigned position,
                                  const Cell &word, ArrayRef<Residue> expected) {
  const Fact &fact = word.vector->facts[word.lane];
  const Vector &maker = *word.vector->originOf(word.lane).vector;
  auto doubt = [&](const std::string &reason, std::optional<uint32_t> step) {
    return Obstacle{Obstacle::Doubt, formatv("output word {0} {1}", position, reason), step};
  };
  if (fact.kind == Fact::Lost || fact.kind == Fact::Open)
    return doubt("depends on a word that may overflow or has no proved value mod q", fact.lo);

  const Range declared = contract.output.range;
  const int32_t shift = readIn(declared, fact.lo) - fact.lo;
  if (fact.range().hi + shift > declared.hi)
    return doubt(formatv("is only known to lie in {0}..{1}, not in {2}..{3}",
                         shown(declared, fact.lo), shown(declared, fact.lo) + fact.width,
                         declared.lo, declared.hi),
                 maker.step);
  if (fact.degree > contract.function.back().degree)
    return doubt("has a higher degree than the function", maker.step);

  for (const auto &[point, wanted] : enumerate(expected)) {
    const int32_t value =
        fact.kind == Fact::Constant ? fact.lo : domain.pointsOf(*word.vector, word.lane)[point];
    if (contract.field.reduce(value + shift) != wanted)
      return doubt("is not congruent to the function", maker.step);
  }
  return std::nullopt;
}

std::optional<Obstacle> prove(const Program &program, const Contract &contract,
                              Summariser &summariser, std::mt19937_64 &random, unsigned points) {
  Domain domain(contract.field, points, summariser);
  std::vector<Samples> samples;
  std::vector<std::vector<VectorRef>> inputs;
  for (const Argument &input : contract.inputs) {
    // An identity on all of Z_q holds on any range. Only a range of one value is used as such.
    Samples &values = samples.emplace_back(contract.n * points);
    for (Residue &value : values)
      value = input.range.width() == 0 ? contract.field.reduce(input.range.lo)
                                       : draw(random, contract.field.q);
    std::vector<VectorRef> &vectors = inputs.emplace_back();
    for (size_t at = 0; at < values.size(); at += laneCount * points)
      vectors.push_back(domain.inputs(
          input.range, ArrayRef(values).drop_front(at).take_front(laneCount * points)));
  }

  const Run run = execute(program, domain, inputs, stepBudget(contract));
  if (run.obstacle)
    return run.obstacle;
  for (const auto &[position, word] : enumerate(run.output))
    if (word.vector->facts[word.lane].kind == Fact::Poison)
      return Obstacle{Obstacle::Unsupported, formatv("output word {0} may be poison", position)};

  const Samples expected = defineOutput(contract, samples);
  for (const auto &[position, word] : enumerate(run.output))
    if (auto obstacle = checkWord(contract, domain, position, word,
                                  ArrayRef(expected).slice(position * points, points)))
      return obstacle;
  return std::nullopt;
}

/// Overflows hide at the ends of the ranges, so most trials stay there.
enum class Pattern { Greatest, Least, Ends, Uniform };

int32_t pick(Pattern pattern, Range range, std::mt19937_64 &random) {
  if (pattern == Pattern::Uniform)
    return range.lo + draw(random, range.width() + 1);
  const bool greatest = pattern == Pattern::Ends ? draw(random, 2) : pattern == Pattern::Greatest;
  return greatest ? range.hi : range.lo;
}

std::string describe(Pattern pattern) {
  return pattern == Pattern::Greatest ? "with every input word at its greatest"
         : pattern == Pattern::Least  ? "with every input word at its least"
         : pattern == Pattern::Ends   ? "on random input words at the ends of their ranges"
                                      : "on random input words";
}

/// Runs the program on one real input. Says how the output is wrong, or nothing.
std::string tryInput(const Program &program, const Contract &contract, Summariser &summariser,
                     std::mt19937_64 &random, Pattern pattern, std::optional<unsigned> inPlace,
                     uint64_t &steps) {
  Domain domain(contract.field, pointGranule, summariser);
  std::vector<Samples> samples;
  std::vector<std::vector<VectorRef>> inputs;
  for (const Argument &input : contract.inputs) {
    Samples &values = samples.emplace_back();
    Words words;
    for (unsigned p = 0; p < contract.n; ++p) {
      const int32_t value = pick(pattern, input.range, random);
      values.push_back(contract.field.reduce(value));
      words.emplace_back(value);
    }
    std::vector<VectorRef> &vectors = inputs.emplace_back();
    for (size_t at = 0; at < words.size(); at += laneCount)
      vectors.push_back(domain.constants(ArrayRef(words).drop_front(at).take_front(laneCount)));
  }

  const Run run = execute(program, domain, inputs, maxTrialSteps, inPlace);
  steps += run.steps;
  if (run.obstacle)
    return "";
  const Samples expected = defineOutput(contract, samples);
  const Range declared = contract.output.range;
  for (const auto &[position, word] : enumerate(run.output)) {
    const Fact &fact = word.vector->facts[word.lane];
    const int32_t value = shown(declared, fact.lo);
    if (fact.kind != Fact::Constant || (value >= declared.lo && value <= declared.hi &&
                                        contract.field.reduce(value) == expected[position]))
      continue;
    return formatv("{0}{1}, output word {2} is {3} and should be {4} mod {5} in {6}..{7}",
                   describe(pattern),
                   inPlace ? " and the output in place of " + contract.inputs[*inPlace].name : "",
                   position, value, expected[position], contract.field.q, declared.lo, declared.hi);
  }
  return "";
}

std::string findCounterexample(const Program &program, const Contract &contract,
                               Summariser &summariser, std::mt19937_64 &random) {
  constexpr Pattern opening[] = {Pattern::Greatest, Pattern::Least, Pattern::Uniform};
  uint64_t steps = 0;
  for (unsigned trial = 0; trial < maxTrials && steps < maxTrialSteps; ++trial) {
    const bool isOpening = trial < std::size(opening);
    const Pattern pattern = isOpening        ? opening[trial]
                            : trial % 3 == 0 ? Pattern::Uniform
                                             : Pattern::Ends;
    // The run in place repeats the input, so a failure there is due to the sharing alone.
    std::mt19937_64 again = random;
    std::string found = tryInput(program, contract, summariser, random, pattern, {}, steps);
    if (found.empty() && trial >= std::size(opening) && pattern == Pattern::Uniform)
      found = tryInput(program, contract, summariser, again, pattern,
                       trial / 3 % contract.inputs.size(), steps);
    if (!found.empty())
      return found;
  }
  return "";
}

} // namespace

Judgement judge(const Program &program, const Contract &contract, Summariser &summariser,
                std::mt19937_64 &random) {
  Judgement judgement;
  const unsigned degree = contract.function.back().degree;
  // The factor just below 1 covers the rounding of the logarithm.
  const double bits = bitsPerPoint(contract.field.q, degree) * (1 - 1e-9);
  const double mostPoints =
      std::min(maxPoints,
               maxSamples / contract.n / double(contract.function.size() + contract.inputs.size()));
  if (degree >= unboundedDegree || bits * mostPoints <= wantedErrorBits) {
    judgement.obstacle = {Obstacle::Unsupported,
                          "the function is too large, or its degree too high for this q"};
    return judgement;
  }
  // One bit pays for the second attempt below.
  judgement.points = alignTo(uint64_t((wantedErrorBits + 1) / bits) + 1, pointGranule);
  judgement.errorBits = judgement.points * bits - 1;
  judgement.obstacle = prove(program, contract, summariser, random, judgement.points);
  if (!judgement.obstacle || judgement.obstacle->kind != Obstacle::Doubt)
    return judgement;

  judgement.counterexample = findCounterexample(program, contract, summariser, random);
  Program regrouped = program;
  if (judgement.counterexample.empty() && flattenSums(regrouped) &&
      !prove(regrouped, contract, summariser, random, judgement.points))
    judgement.obstacle.reset();
  return judgement;
}

} // namespace bfly::verify
