// One symbolic run proves the ranges outright, and leaves each output word congruent to some
// polynomial in the input words. That is compared with the definition at some points.

#include "verify/judge/Prove.h"

#include "verify/machine/Pack.h"
#include "verify/spec/Definition.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// Whether values at the points for each word of memory and each register stay within 2 GiB.
bool hasRoom(const Program &program, unsigned points) {
  uint64_t words = program.mostAlive() * program.lanes();
  for (const Region &region : program.regions)
    words += region.kind == Region::Table ? 0 : region.words;
  return words * points * sizeof(Residue) <= uint64_t{2} << 30;
}

/// Words that no step of the program made have this one to blame.
constexpr uint32_t firstStep = 0;

VectorRef companionsOf(const VectorRef &words, const Argument &array, Domain &domain) {
  return domain.apply(Op::Mul, words,
                      domain.constants(Words(words->size(), array.companions), array.width),
                      firstStep);
}

std::vector<Cell> layOut(const Argument &input, ArrayRef<Residue> samples, unsigned lanes,
                         Domain &domain) {
  const size_t size = samples.size() / input.count;
  const size_t chunk = size / input.length() * lanes;
  std::vector<Cell> cells;
  for (; !samples.empty(); samples = samples.drop_front(size)) {
    std::vector<Cell> companions;
    for (size_t at = 0; at < size; at += chunk) {
      const VectorRef words =
          domain.inputs(input.range, input.width, samples.slice(at, std::min(chunk, size - at)));
      appendCells(cells, words);
      if (input.companions)
        appendCells(companions, companionsOf(words, input, domain));
    }
    append_range(cells, companions);
  }
  return cells;
}

std::vector<std::vector<Cell>> layOutAll(const Contract &contract, ArrayRef<Samples> samples,
                                         const Program &program, Domain &domain) {
  std::vector<std::vector<Cell>> inputs;
  for (const auto &[input, values] : zip_equal(contract.inputs, samples))
    inputs.push_back(layOut(input, values, program.lanes(), domain));
  return inputs;
}

Obstacle doubt(size_t position, const std::string &reason, std::optional<uint32_t> step) {
  return {Obstacle::Doubt, formatv("output word {0} {1}", position, reason), step};
}

class Checker {
public:
  Checker(const Contract &contract, Domain &domain)
      : contract(contract), domain(domain), degree(degreesOf(contract).function) {}

  std::optional<Obstacle> checkOutput(ArrayRef<Cell> words, ArrayRef<Residue> expected);

private:
  std::optional<Obstacle> checkWord(const Argument &output, size_t position, const Cell &word,
                                    ArrayRef<Residue> expected);
  bool isCompanion(const Argument &output, const Cell &companion, const Cell &word);

  const Contract &contract;
  Domain &domain;
  unsigned degree;
};

std::optional<Obstacle> Checker::checkWord(const Argument &output, size_t position,
                                           const Cell &word, ArrayRef<Residue> expected) {
  const Fact &fact = word.vector->facts[word.lane];
  const std::optional<uint32_t> step = word.vector->originOf(word.lane).vector->step;
  if (fact.kind < Fact::Constant)
    return doubt(position, "depends on a word that may overflow or has no proved value mod q",
                 fact.kind == Fact::ZeroTest ? step : fact.blame);

  const Range declared = output.range;
  const int64_t shift = fact.width().readFrom(declared.lo, fact.lo) - fact.lo;
  // A power of two divides R, so a range of all R words may read each as it likes.
  const bool takesAll =
      contract.field.isPowerOfTwo() && declared.span() + 1 == fact.width().count();
  if (!takesAll && fact.range().hi + shift > declared.hi) {
    const int64_t shown = output.show(fact.lo);
    return doubt(position,
                 formatv("is only known to lie in {0}..{1}, not in {2}..{3}", shown,
                         shown + fact.span, declared.lo, declared.hi),
                 step);
  }
  if (fact.degree > degree)
    return doubt(position, "has a higher degree than the function", step);

  for (const auto &[point, wanted] : enumerate(expected)) {
    const int64_t value =
        fact.kind == Fact::Constant ? fact.lo : domain.pointsOf(*word.vector, word.lane)[point];
    if (contract.field.reduce(value + shift) != wanted)
      return doubt(position, "is not congruent to the function", step);
  }
  return std::nullopt;
}

bool Checker::isCompanion(const Argument &output, const Cell &companion, const Cell &word) {
  auto alone = [&](const Cell &cell) { return domain.gather(Lane{cell.vector.get(), cell.lane}); };
  const VectorRef wanted = companionsOf(alone(word), output, domain);
  return domain.apply(Op::Sub, alone(companion), wanted, firstStep)->facts[0].value() == 0U;
}

std::optional<Obstacle> Checker::checkOutput(ArrayRef<Cell> words, ArrayRef<Residue> expected) {
  const size_t points = expected.size() / residuesIn(contract.outputs);
  size_t position = 0;
  for (const Argument &output : contract.outputs)
    for (size_t word = 0; word < output.words(); ++word, ++position) {
      if (word % output.stride() >= output.length()) {
        if (!isCompanion(output, words[position], words[position - output.length()]))
          return doubt(position, "is not known to be the companion of its word", std::nullopt);
        continue;
      }
      if (auto obstacle = checkWord(output, position, words[position], expected.take_front(points)))
        return obstacle;
      expected = expected.drop_front(points);
    }
  return std::nullopt;
}

} // namespace

bool admitsExactProof(const Program &program, Points points) {
  return hasRoom(program, points.count) && none_of(program.steps, [](const Step &step) {
           return step.kind == Step::AddDoubles || step.kind == Step::MultiplyPairs;
         });
}

Findings examine(const Trace &trace, const Contract &contract, Summariser &summariser,
                 bool withExpected) {
  const Graph &graph = *trace.graph;
  const Packed packed = pack(trace, contract);
  std::vector<SmallVector<NodeId, 1>> held(packed.program.vectors.size());
  Findings findings{std::vector<Fact>(graph.size()), std::vector<uint64_t>(graph.size()), {}};
  for (NodeId id = 0; id < graph.size(); ++id)
    if (const std::optional<Word> value = graph.constant(id))
      findings.facts[id] = Fact::constant(*value, graph.width);
    else if (packed.places[id])
      held[packed.places[id]->vector].push_back(id);

  Random random;
  Inversion inversion(contract.field, degreesOf(contract), random);
  Domain domain(summariser, pointGranule, random, contract.inverts() ? &inversion : nullptr);
  const std::vector<Samples> samples = drawInputs(contract, {pointGranule}, random);
  execute(packed.program, domain, layOutAll(contract, samples, packed.program, domain),
          stepBudget(contract), std::nullopt, [&](const Step &step, const Vector &vector) {
            for (const NodeId id : held[step.result]) {
              const unsigned lane = packed.places[id]->lane;
              findings.facts[id] = vector.facts[lane];
              if (vector.facts[lane].kind == Fact::Congruent)
                findings.hashes[id] =
                    Findings::hashOf({&vector.points[lane * pointGranule], pointGranule});
            }
          });
  if (withExpected)
    findings.expected = defineOutput(
        contract, samples, [&](const Samples &norm) { return inversion.invertNorm(norm); });
  return findings;
}

std::optional<Obstacle> prove(const Program &program, const Contract &contract,
                              Summariser &summariser, Random &random, Points points) {
  if (!hasRoom(program, points.count))
    return Obstacle{Obstacle::TooLarge,
                    formatv("it is too large to follow at {0} points", points.count)};
  Inversion inversion(contract.field, degreesOf(contract), random);
  Domain domain(summariser, points.count, random, contract.inverts() ? &inversion : nullptr);
  const std::vector<Samples> samples = drawInputs(contract, points, random);
  const Run run =
      execute(program, domain, layOutAll(contract, samples, program, domain), stepBudget(contract));
  if (run.obstacle)
    return run.obstacle;
  for (const auto &[position, word] : enumerate(run.output))
    if (word.vector->facts[word.lane].kind == Fact::Poison)
      return Obstacle{Obstacle::Unsupported, formatv("output word {0} may be poison", position)};

  const Samples expected = defineOutput(
      contract, samples, [&](const Samples &norm) { return inversion.invertNorm(norm); });
  if (auto obstacle = Checker(contract, domain).checkOutput(run.output, expected))
    return obstacle;
  if (!contract.inverts())
    return std::nullopt;

  const std::optional<int64_t> test = domain.testOf(*run.tested.vector, run.tested.lane);
  if (inversion.isExhausted())
    return Obstacle{Obstacle::Unsupported, "it inverts or tests too many words"};
  if (!test || !inversion.testsTheNorms(*test))
    return Obstacle{Obstacle::Doubt, "the flag is not known to test exactly the norms for 0"};
  return std::nullopt;
}

} // namespace bfly::verify
