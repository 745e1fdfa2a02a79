// Tells the bound what reducers cost, and tries what it suggests on the exact ranges.

#include "excess/place/Optimality.h"

#include "excess/bound/Bound.h"
#include "excess/place/Repair.h"
#include "excess/place/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// In the steps of `Bound::work`. A moment is enough for a kernel of a few dozen butterflies.
constexpr uint64_t stepsPerMoment = 150'000, stepsPerPatience = 1'000'000;
/// A kernel is not started on unless the budget has so many steps for each of its elements.
constexpr uint64_t stepsPerElement = 300;
/// The ranges compute so many elements in the time of one step.
constexpr uint64_t elementsPerStep = 12;

Ladder ladderFor(const Ranges &ranges, const Chains &chains) {
  std::vector<Ladder::Reducer> reducers;
  int64_t dearest = 0;
  for (const RoutineId id : chains.reducers()) {
    reducers.push_back({ranges.reducer(id), chains.cost(Chain{id})});
    dearest = std::max(dearest, reducers.back().cost);
  }
  for (const Chain &chain : ranges.allChains())
    dearest = std::max(dearest, chains.cost(chain));
  return {std::move(reducers), dearest};
}

std::vector<Tariff> tariffsOf(const Ranges &ranges, const Chains &chains) {
  std::vector<Tariff> tariffs(ranges.flow.size());
  for (auto [id, tariff] : llvm::enumerate(tariffs)) {
    tariff.times = chains.cost(id, 2) - chains.cost(id, 1);
    tariff.extra = chains.cost(id, 1) - tariff.times;
  }
  return tariffs;
}

/// Gives each site the narrowest chain that its suggestion pays for, and mends what that leaves.
bool follow(const Bound &bound, Ranges &ranges, Chains &chains) {
  Repair repair(ranges, chains, Repair::usualForesight);
  repair.clear();
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    if (bound.suggestion(id) == 0)
      continue;
    if (!repair.run(INT64_MAX, id))
      return false;
    const auto affordable =
        chains.options(ranges.hullBefore(id)).take_while([&](const Chains::Option &option) {
          return option.cost <= bound.suggestion(id);
        });
    repair.set(id, std::ranges::min(affordable, {}, [](const Chains::Option &option) {
                     return option.result.magnitude();
                   }).chain);
  }
  return repair.run(INT64_MAX);
}

/// A suggestion is seldom good as it is, but it starts the local search somewhere new.
void adoptIfCheaper(const Bound &bound, Ranges &ranges, Chains &chains) {
  const int64_t before = chains.total();
  const std::vector<Chain> old = ranges.allChains();
  if (!follow(bound, ranges, chains))
    return ranges.rollBack(0);
  ranges.commit();
  improve(ranges, chains);
  if (chains.total() >= before)
    restore(ranges, old);
}

} // namespace

int64_t boundCost(Ranges &ranges, Chains &chains, Patience patience) {
  int64_t written = 0;
  for (NodeId id = 0; id < ranges.flow.size(); ++id)
    if (!ranges.flow.isSite(id))
      written += chains.cost(id, ranges.chain(id));
  const uint64_t leastWork = stepsPerElement * ranges.flow.offset(ranges.flow.size());
  const uint64_t lastChange = stepsPerMoment + patience.toImprove * stepsPerPatience;
  const uint64_t deadline = lastChange + patience.toBound * stepsPerPatience;
  if (chains.total() == written || leastWork > deadline)
    return written;

  Bound bound(ranges, ladderFor(ranges, chains), tariffsOf(ranges, chains));
  const uint64_t elementsBefore = ranges.work();
  auto spentOnRanges = [&] { return (ranges.work() - elementsBefore) / elementsPerStep; };
  while (leastWork <= lastChange && spentOnRanges() < lastChange &&
         bound.raise(chains.total() - written, lastChange - spentOnRanges()))
    adoptIfCheaper(bound, ranges, chains);
  while (bound.raise(chains.total() - written, deadline)) {
  }
  return written + bound.value();
}

} // namespace bfly
