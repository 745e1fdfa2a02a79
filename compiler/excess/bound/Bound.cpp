// Takes turns: the solver meets the known conflicts as cheaply as it can, and the relaxation finds
// conflicts that its solution does not meet. Every turn gives a bound. Solutions in fractions are
// quick, so it asks for one in integers only when those yield no more conflicts.

#include "excess/bound/Bound.h"

#include "excess/bound/Crowding.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// A solution in fractions is rounded to rungs by each of these in turn.
constexpr double roundings[] = {0.01, 0.3, 0.45, 0.6, 0.99};
/// It goes back to the solver once it has this many new conflicts.
constexpr unsigned conflictsPerTurn = 10;
/// A conflict that is met this well would hardly raise the bound.
constexpr double nearlyMet = 0.98;
/// A solution in fractions suggests a chain if it pays this much of its cost.
constexpr double worthWhole = 0.55;

} // namespace

Bound::Bound(const Ranges &ranges, Ladder ladder, std::vector<Tariff> tariffs)
    : relaxation(ranges, std::move(ladder)), set(relaxation, std::move(tariffs)) {
  for (const Conflict &conflict : findCrowdedSums(relaxation))
    set.add(conflict);
}

std::vector<Rung> Bound::rungsAt(double leastSupport) const {
  std::vector<Rung> rungs(relaxation.wires().size());
  for (auto [id, rung] : llvm::enumerate(rungs))
    while (rung < relaxation.ladder.top() && set.support({WireId(id), rung + 1}) >= leastSupport)
      ++rung;
  return rungs;
}

/// Returns whether it found any that the solution does not meet.
bool Bound::addConflicts(uint64_t budget) {
  const uint64_t deadline = relaxation.work() + budget;
  auto support = [&](Demand demand) { return set.support(demand); };
  std::vector<Rung> tried;
  unsigned added = 0;
  for (const double rounding : roundings) {
    std::vector<Rung> rungs = rungsAt(rounding);
    if (rungs == tried)
      continue;
    for (const Conflict &conflict : finder.find(rungs, support, deadline)) {
      double met = 0;
      for (const Demand demand : conflict.demands)
        met += support(demand);
      added += met < nearlyMet && set.add(conflict);
    }
    if (added >= conflictsPerTurn || relaxation.work() >= deadline)
      break;
    tried = std::move(rungs);
  }
  return added > 0;
}

bool Bound::raise(int64_t known, uint64_t deadline) {
  while (best < known && work() < deadline && next != Nothing) {
    const uint64_t left = deadline - work();
    if (next == Conflicts) {
      // The other half of the budget is left for the solver to use them.
      if (addConflicts(left / 2))
        next = Fractions;
      else if (work() + left / 2 < deadline)
        next = isWhole ? Nothing : Integers;
      continue;
    }
    isWhole = next == Integers;
    best =
        std::max(best, isWhole ? set.solveInIntegers(known, left / 4) : set.solveInFractions(left));
    if (set.hasSolution()) {
      next = Conflicts;
      return best < known;
    }
    if (isWhole)
      next = Nothing;
  }
  return false;
}

int64_t Bound::suggestion(NodeId site) const {
  return std::lround(set.spending(site) / (isWhole ? 1 : worthWhole));
}

} // namespace bfly
