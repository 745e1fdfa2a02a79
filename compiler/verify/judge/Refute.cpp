// Runs the kernel on extreme and random words, and compares its output with the definition.

#include "verify/judge/Refute.h"

#include "verify/machine/Machine.h"
#include "verify/spec/Definition.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The search ends at whichever of these comes first.
constexpr unsigned maxTrials = 64;
constexpr uint64_t maxSteps = 1 << 21;

/// Overflows hide at the ends of the ranges, so most trials stay there.
enum class Pattern { Greatest, Least, Ends, Uniform };

int64_t pick(Pattern pattern, Range range, Random &random) {
  if (pattern == Pattern::Uniform)
    return range.lo + draw(random, range.span() + 1);
  const bool greatest = pattern == Pattern::Ends ? draw(random, 2) : pattern == Pattern::Greatest;
  return greatest ? range.hi : range.lo;
}

std::string describe(Pattern pattern) {
  return pattern == Pattern::Greatest ? "with every input word at its greatest"
         : pattern == Pattern::Least  ? "with every input word at its least"
         : pattern == Pattern::Ends   ? "on random input words at the ends of their ranges"
                                      : "on random input words";
}

/// One real input, and runs of the program on it.
class Trial {
public:
  Trial(const Contract &contract, Summariser &summariser, Random &random)
      : contract(contract), field(contract.field), domain(summariser, pointGranule, random) {}

  /// Fails if a cache has no word in its range for the value that it must hold.
  bool choose(function_ref<int64_t(unsigned input, size_t word)> valueOf);
  Inputs allWords() const;
  /// Says how the result is wrong, or nothing.
  std::string run(const Program &program, std::optional<unsigned> inPlace, uint64_t &steps);

private:
  std::vector<Cell> layOut(const Argument &input, ArrayRef<int64_t> values, unsigned lanes);
  std::string checkOutput(const Argument &output, ArrayRef<Cell> words,
                          ArrayRef<Residue> expected) const;

  const Contract &contract;
  Field field;
  Domain domain;
  std::vector<std::vector<int64_t>> values;
  std::vector<Samples> samples;
};

bool Trial::choose(function_ref<int64_t(unsigned, size_t)> valueOf) {
  for (const auto &[index, input] : enumerate(contract.inputs)) {
    values.emplace_back(input.count * input.length());
    samples.emplace_back();
    for (auto [position, value] : enumerate(values.back())) {
      value =
          valueOf(index, position / input.length() * input.stride() + position % input.length());
      samples.back().push_back(field.reduce(value));
    }
  }
  for (auto [input, words] : zip_equal(contract.inputs, values)) {
    if (!input.cacheOf)
      continue;
    const Samples cache = defineCache(contract, input, samples[*input.cacheOf]);
    for (auto [word, residue] : zip_equal(words, cache)) {
      word -= field.reduce(word - residue);
      word += word < input.range.lo ? field.q : 0;
      if (word > input.range.hi)
        return false;
    }
  }
  return true;
}

Inputs Trial::allWords() const {
  Inputs all;
  for (const auto &[input, own] : zip_equal(contract.inputs, values)) {
    std::vector<int64_t> &words = all.emplace_back();
    for (ArrayRef<int64_t> rest = own; !rest.empty(); rest = rest.drop_front(input.length()))
      for (size_t p = 0; p < input.stride(); ++p)
        words.push_back(p < input.length() ? rest[p]
                                           : input.show(rest[p - input.length()] *
                                                        input.width.asSigned(*input.companions)));
  }
  return all;
}

std::vector<Cell> Trial::layOut(const Argument &input, ArrayRef<int64_t> values, unsigned lanes) {
  const Width width = input.width;
  Words words;
  for (const int64_t value : values)
    words.emplace_back(width.wrap(value));
  std::vector<Cell> cells;
  for (size_t at = 0; at < words.size(); at += lanes)
    appendCells(cells, domain.constants(ArrayRef(words).drop_front(at).take_front(lanes), width));
  return cells;
}

std::string Trial::checkOutput(const Argument &output, ArrayRef<Cell> words,
                               ArrayRef<Residue> expected) const {
  auto wordAt = [&](size_t at) { return words[at].vector->facts[words[at].lane].value(); };
  for (size_t at = 0; at < words.size() && wordAt(at); ++at) {
    const int64_t value = output.show(*wordAt(at));
    if (at % output.stride() >= output.length()) {
      const Word wanted =
          output.width.evaluate(Op::Mul, *wordAt(at - output.length()), *output.companions);
      if (wordAt(at) != wanted)
        return formatv("output word {0} is {1} and should be {2}", at, value, output.show(wanted));
      continue;
    }
    if (!output.range.contains({value, value}) || field.reduce(value) != expected.front())
      return formatv("output word {0} is {1} and should be {2} mod {3} in {4}..{5}", at, value,
                     expected.front(), field.q, output.range.lo, output.range.hi);
    expected = expected.drop_front();
  }
  return "";
}

std::string Trial::run(const Program &program, std::optional<unsigned> inPlace, uint64_t &steps) {
  std::vector<std::vector<Cell>> inputs;
  for (const auto &[input, words] : zip_equal(contract.inputs, allWords()))
    inputs.push_back(layOut(input, words, program.lanes()));
  const Run run = execute(program, domain, inputs, maxSteps, inPlace);
  // The definition costs about as much as a step for each word of each of its parts.
  steps += run.steps + contract.ring.n * contract.function.size();
  if (run.obstacle)
    return "";

  bool isSingular = false;
  const Samples expected = defineOutput(contract, samples, [&](const Samples &norm) {
    isSingular |= norm[0] == 0;
    return Samples{norm[0] == 0 ? 0 : field.inverse(norm[0])};
  });
  if (run.tested.vector)
    if (const auto tested = run.tested.vector->facts[0].value();
        tested && (tested == 0U) != isSingular)
      return formatv("the flag is {0} and should be {1}", int{!isSingular}, int{isSingular});
  ArrayRef<Cell> words = run.output;
  ArrayRef<Residue> residues = expected;
  for (const Argument &output : contract.outputs) {
    if (const std::string found = checkOutput(output, words.take_front(output.words()), residues);
        !found.empty())
      return contract.outputs.size() == 1 ? found : "in " + output.name + ", " + found;
    words = words.drop_front(output.words());
    residues = residues.drop_front(residuesIn(output));
  }
  return "";
}

} // namespace

std::optional<Counterexample> findCounterexample(const Program &program, const Contract &contract,
                                                 Summariser &summariser, Random &random,
                                                 function_ref<std::vector<Inputs>()> suspects) {
  constexpr Pattern opening[] = {Pattern::Greatest, Pattern::Least, Pattern::Uniform};
  uint64_t steps = 0;
  for (unsigned round = 0; round < maxTrials && steps < maxSteps; ++round) {
    const bool isOpening = round < std::size(opening);
    const Pattern pattern = isOpening        ? opening[round]
                            : round % 3 == 0 ? Pattern::Uniform
                                             : Pattern::Ends;
    Trial trial(contract, summariser, random);
    if (!trial.choose([&](unsigned input, size_t) {
          return pick(pattern, contract.inputs[input].range, random);
        }))
      continue;
    if (const std::string found = trial.run(program, std::nullopt, steps); !found.empty())
      return Counterexample{describe(pattern) + ", " + found, trial.allWords()};

    // The run in place repeats the input, so a failure there is due to the sharing alone.
    const unsigned shared = round / 3 % contract.inputs.size();
    const Argument &input = contract.inputs[shared];
    if (isOpening || pattern != Pattern::Uniform || contract.outputs.size() != 1 ||
        input.words() < contract.outputs[0].words())
      continue;
    if (const std::string found = trial.run(program, shared, steps); !found.empty())
      return Counterexample{
          formatv("{0} and the output in place of {1}, {2}", describe(pattern), input.name, found),
          trial.allWords()};
  }
  for (const Inputs &suspect : suspects ? suspects() : std::vector<Inputs>()) {
    Trial trial(contract, summariser, random);
    if (!trial.choose([&](unsigned input, size_t word) { return suspect[input][word]; }))
      continue;
    if (const std::string found = trial.run(program, std::nullopt, steps); !found.empty())
      return Counterexample{"on an input that was built to overflow, " + found, trial.allWords()};
  }
  return std::nullopt;
}

} // namespace bfly::verify
