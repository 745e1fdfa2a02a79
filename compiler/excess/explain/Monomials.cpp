// Runs the kernel on random monomials, and then scales one of them to make the element large.

#include "excess/explain/Monomials.h"

#include "ir/Caches.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

/// It guesses that the element is a sum of 2^k terms, for some k below this.
constexpr unsigned deepestSum = 7;

/// Makes every polynomial of an argument c x^degree, as nearly as its range allows. For a
/// transformed argument, the degree is that within each leaf.
void setMonomial(const Analysed &analysed, unsigned argument, int64_t c, unsigned degree,
                 Draft &draft) {
  const Kernel &kernel = *analysed.plan.kernel;
  const Type &type = kernel.arguments[argument].type;
  const Ring &ring = analysed.program.ring;
  const unsigned leaf = leafDegree(ring, type.basis);
  const Interval range = type.residues().range;
  const Order &order = analysed.plan.orders[kernel.bufferOf(argument)];
  for (size_t first = 0; first < draft[argument].size(); first += type.wordsPerPolynomial(ring))
    for (auto [position, index] : llvm::enumerate(order))
      draft[argument][first + position] =
          index % leaf == degree % leaf ? c : std::clamp<int64_t>(0, range.lo, range.hi);
}

/// The power of x whose coefficient an element is, if its stage is a level of radix 2.
unsigned degreeOf(const Ranges &ranges, Element element) {
  const Node &node = ranges.network.nodes[element.node];
  const unsigned block = ranges.program.ring.n >> ranges.network.stages[node.stage].level;
  return element.index < node.indices.size() ? node.indices[element.index] % std::max(block, 1U)
                                             : 0;
}

} // namespace

std::optional<Draft> aimMonomials(const Analysed &analysed, const Replay &replay, unsigned phase,
                                  Element element, std::mt19937 &random) {
  const Kernel &kernel = *analysed.plan.kernel;
  const Ranges &ranges = *analysed.phases[phase];
  const int64_t q = ranges.program.ring.q;
  auto below = [&](int64_t bound) { return static_cast<int64_t>(random() % bound); };
  auto rangeOf = [&](unsigned argument) {
    return kernel.arguments[argument].type.residues().range;
  };

  Draft draft = emptyDraft(analysed);
  const unsigned steered = sourceOf(kernel, below(std::ssize(draft)));
  const unsigned degree = below(4) > 0 ? degreeOf(ranges, element) : below(analysed.program.ring.n);
  for (unsigned argument = 0; argument < draft.size(); ++argument)
    if (const Interval range = rangeOf(argument); sourceOf(kernel, argument) == argument)
      setMonomial(analysed, argument, below(2) ? range.hi : range.lo + below(range.size()), 0,
                  draft);
  const int64_t trial = rangeOf(steered).hi;
  setMonomial(analysed, steered, trial, degree, draft);

  const int64_t reached = replay.valueAt(phase, element, complete(analysed, draft, random));
  if (std::gcd(reached, q) != 1)
    return std::nullopt;
  // A product may be a little over q / 2.
  const int64_t term = (below(2) ? 1 : -1) * (q / 2 + q / 64 - below(q / 16 + 1));
  const int64_t sum = mulMod(term, int64_t{1} << below(deepestSum), q);
  const std::optional<int64_t> c = nearestIn(
      rangeOf(steered), centred(mulMod(mulMod(trial, sum, q), invMod(reached, q), q), q), q);
  if (!c)
    return std::nullopt;
  setMonomial(analysed, steered, *c, degree, draft);
  return draft;
}

} // namespace bfly
