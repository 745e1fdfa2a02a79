// Takes the reduction out, aims candidates at the first fault that follows, and replays each.

#include "excess/explain/Witness.h"

#include "excess/explain/Monomials.h"
#include "excess/explain/Walk.h"
#include "excess/place/Search.h"
#include "excess/ranges/Faults.h"

namespace bfly {
namespace {

/// Walks for one reduction: both directions of the fault's two dozen most extreme elements.
constexpr int64_t mostWalks = 48;
constexpr int64_t mostMonomials = 128;
/// Limits on the words simulated for one reduction by each method, and on the steps walked for it.
constexpr int64_t wordsForWalks = 6'000'000, wordsForMonomials = 3'000'000;
constexpr int64_t walkBudget = 600'000;

class Seeker {
public:
  Seeker(const Analysed &analysed, unsigned phase, const Reduction &reduction)
      : analysed(analysed), phase(phase), reduction(reduction), ranges(*analysed.phases[phase]),
        replay(analysed) {}

  std::optional<Inputs> run() {
    const Ranges::Mark mark = ranges.mark();
    ranges.setChain(reduction.node, without(ranges.chain(reduction.node), reduction.link));
    if (const std::optional<Fault> fault = ranges.settle())
      aimAt(*fault);
    ranges.rollBack(mark);
    return std::move(witness);
  }

private:
  void aimAt(const Fault &fault) {
    const std::vector<unsigned> elements[] = {mostExtreme(ranges, fault, 1),
                                              mostExtreme(ranges, fault, -1)};
    auto elementFor = [&](int64_t attempt) {
      return elements[attempt % 2][attempt / 2 % elements[0].size()];
    };
    int64_t fuel = walkBudget;
    const int64_t walks = std::min(wordsForWalks / replay.words(), mostWalks);
    for (int64_t k = 0; k < walks && !witness; ++k)
      tryOut(forKernel(analysed, phase,
                       walkBack(ranges, fault, elementFor(k), k % 2 ? -1 : 1, random, fuel)));

    const NodeId large = culpritOf(ranges, fault);
    const int64_t monomials = std::min(wordsForMonomials / replay.words(), mostMonomials);
    for (int64_t k = 0; k < monomials && !witness && !analysed.plan.kernel->arguments.empty(); ++k)
      if (auto draft = aimMonomials(analysed, replay, phase, {large, elementFor(k % 8)}, random))
        tryOut(std::move(*draft));
  }

  void tryOut(Draft draft) {
    Inputs words = complete(analysed, std::move(draft), random);
    if (replay.failsWithout(phase, reduction, words))
      witness = encode(analysed, std::move(words));
  }

  const Analysed &analysed;
  const unsigned phase;
  const Reduction &reduction;
  Ranges &ranges;
  const Replay replay;
  std::mt19937 random;
  std::optional<Inputs> witness;
};

} // namespace

std::optional<Inputs> findWitness(const Analysed &analysed, unsigned phase,
                                  const Reduction &reduction) {
  return Seeker(analysed, phase, reduction).run();
}

} // namespace bfly
