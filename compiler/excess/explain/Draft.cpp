// Fills in the plain arguments first, and then the companions and caches that follow from them.

#include "excess/explain/Draft.h"

#include "ir/Caches.h"
#include "ir/Companions.h"
#include "ir/Modular.h"
#include "ir/Rounding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace bfly {
namespace {

/// The argument that one of the plan's buffers is, or is converted from word by word.
std::optional<unsigned> argumentBehind(const Plan &plan, unsigned buffer) {
  for (const Phase &phase : plan.phases)
    if (phase.buffers.size() == 2 && phase.buffers[0] == buffer)
      buffer = phase.buffers[1];
  if (plan.buffers[buffer].kind != Buffer::Argument)
    return std::nullopt;
  return buffer - plan.kernel->bufferOf(0);
}

/// Where a word of a cache is chosen, chooses the word that it is made from.
void chooseSource(const Analysed &analysed, unsigned cache, Draft &draft) {
  const Plan &plan = analysed.plan;
  const Kernel &kernel = *plan.kernel;
  const Ring &ring = analysed.program.ring;
  const unsigned source = sourceOf(kernel, cache);
  const Type &type = kernel.arguments[source].type;
  const std::vector<int64_t> factors =
      cacheResidues(ring, plan, cache, std::vector<int64_t>(type.words(ring), 1));
  const Order stored =
      storedIndices(ring, kernel.arguments[cache].type, plan.orders[kernel.bufferOf(cache)]);
  std::vector<size_t> positions(ring.n);
  for (auto [position, index] : llvm::enumerate(plan.orders[kernel.bufferOf(source)]))
    positions[index] = position;

  for (auto [k, chosen] : llvm::enumerate(draft[cache])) {
    std::optional<int64_t> &word = draft[source][k / stored.size() * type.wordsPerPolynomial(ring) +
                                                 positions[stored[k % stored.size()]]];
    if (chosen && !word)
      word = nearestIn(type.residues().range, mulMod(*chosen, invMod(factors[k], ring.q), ring.q),
                       ring.q);
  }
}

std::vector<int64_t> fill(const Program &program, const Type &type,
                          llvm::ArrayRef<std::optional<int64_t>> chosen, std::mt19937 &random) {
  const Interval range = type.residues().range;
  const bool extreme = random() % 2;
  std::vector<int64_t> words;
  words.reserve(chosen.size());
  for (const std::optional<int64_t> word : chosen)
    words.push_back(word           ? *word
                    : !extreme     ? range.lo + static_cast<int64_t>(random() % range.size())
                    : random() % 2 ? range.lo
                                   : range.hi);
  if (type.compressed) {
    const Rounding rounding(program.ring.q, type.compressed, program.word);
    for (int64_t &word : words)
      word = rounding.decompress(rounding.compress(word));
  }
  fillCompanions(program, type, words);
  return words;
}

} // namespace

std::optional<int64_t> nearestIn(Interval range, int64_t value, int64_t modulus) {
  const int64_t word = value < range.lo   ? range.lo + modulo(value - range.lo, modulus)
                       : value > range.hi ? range.hi - modulo(range.hi - value, modulus)
                                          : value;
  return range.contains(word) ? std::optional(word) : std::nullopt;
}

Draft emptyDraft(const Analysed &analysed) {
  Draft draft;
  for (const Argument &argument : analysed.plan.kernel->arguments)
    draft.emplace_back(argument.type.words(analysed.program.ring));
  return draft;
}

Draft forKernel(const Analysed &analysed, unsigned phase, const Draft &draft) {
  const Plan &plan = analysed.plan;
  const Phase &own = plan.phases[phase];
  Draft whole = emptyDraft(analysed);
  for (auto [index, words] : llvm::enumerate(draft))
    if (const auto argument =
            argumentBehind(plan, own.buffers[own.placed.kernel->bufferOf(index)])) {
      const Interval range = plan.kernel->arguments[*argument].type.residues().range;
      for (auto [word, chosen] : llvm::zip(whole[*argument], words))
        if (chosen)
          word = nearestIn(range, *chosen, analysed.program.ring.q);
    }
  return whole;
}

Inputs complete(const Analysed &analysed, Draft draft, std::mt19937 &random) {
  const Kernel &kernel = *analysed.plan.kernel;
  const Ring &ring = analysed.program.ring;
  auto caches = llvm::make_filter_range(llvm::seq<unsigned>(draft.size()), [&](unsigned index) {
    return sourceOf(kernel, index) != index;
  });
  for (const unsigned cache : caches)
    chooseSource(analysed, cache, draft);
  Inputs inputs;
  for (auto [argument, chosen] : llvm::zip(kernel.arguments, draft))
    inputs.push_back(fill(analysed.program, argument.type, chosen, random));

  for (const unsigned cache : caches) {
    const std::vector<int64_t> residues =
        cacheResidues(ring, analysed.plan, cache, inputs[sourceOf(kernel, cache)]);
    for (auto [word, residue] : llvm::zip(inputs[cache], residues))
      word = nearestIn(kernel.arguments[cache].type.range, word + centred(residue - word, ring.q),
                       ring.q)
                 .value_or(residue);
  }
  return inputs;
}

Inputs encode(const Analysed &analysed, Inputs words) {
  const Program &program = analysed.program;
  for (auto [argument, array] : llvm::zip(analysed.plan.kernel->arguments, words)) {
    if (const unsigned bits = argument.type.compressed)
      for (int64_t &word : array)
        word = Rounding(program.ring.q, bits, program.word).compress(word);
    if (const unsigned bits = argument.type.packed)
      array = Packing{bits, program.ring.n}.pack(array);
  }
  return words;
}

} // namespace bfly
