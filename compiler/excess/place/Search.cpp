// The greedy sweeps, the local search that follows them, and the pruning of needless reductions.

#include "excess/place/Search.h"

#include "excess/place/Repair.h"
#include "excess/ranges/Faults.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <random>

namespace bfly {
namespace {

constexpr double foresights[] = {Repair::noForesight, Repair::usualForesight, Repair::farForesight};
/// In elements that the analysis computes. It keeps the search of one kernel well under a second.
constexpr uint64_t workBudget = 12'000'000;
/// Where many reducers each shrink a range a little, listing their chains is most of the work.
/// This bounds the time to compile. A count for a report may take longer.
constexpr uint64_t optionBudget = 200'000;
/// The search ends once so many moves for each reduction have saved nothing.
constexpr size_t movesPerReduction = 60;
/// A move plants its seed fewer than this many nodes before a reduction, which is about two levels,
/// and tears out what lies fewer than this many after the seed, which is about three.
constexpr size_t stepsBack = 6, stepsTorn = 9;
/// Limits on the restarts: the nodes of the network, and the elements that they compute.
constexpr size_t mostNodesToRestart = 100;
constexpr uint64_t restartBudget = 1'000'000;

class Improver {
public:
  Improver(Ranges &ranges, Chains &chains) : ranges(ranges), flow(ranges.flow), chains(chains) {
    for (NodeId id = 0; id < flow.size(); ++id)
      if (flow.isSite(id) && !ranges.chain(id).empty())
        reduced.push_back(id);
  }

  void run() {
    const uint64_t deadline = ranges.work() + workBudget;
    const size_t patience = movesPerReduction * reduced.size();
    auto hasTime = [&] {
      return ranges.work() < deadline &&
             (chains.objective == Objective::Count || chains.work() < optionBudget);
    };
    for (size_t idle = 0; idle < patience && !reduced.empty() && hasTime();)
      idle = move() ? 0 : idle + 1;
  }

private:
  size_t below(size_t bound) { return random() % bound; }
  NodeId anyOf(llvm::ArrayRef<NodeId> ids, NodeId otherwise) {
    return ids.empty() ? otherwise : ids[below(ids.size())];
  }

  /// Returns whether it lowered the cost.
  bool move() {
    const NodeId victim = anyOf(reduced, 0);
    NodeId seed = victim;
    for (size_t steps = below(stepsBack); steps-- > 0;)
      seed = anyOf(flow.sources(seed), seed);
    // Half the time it goes one step forward again, perhaps to another branch.
    for (size_t steps = below(4) / 2; steps-- > 0;)
      seed = anyOf(flow.users(seed), seed);
    // The value that the seed is combined with often has to be reduced alongside it.
    const NodeId partner = anyOf(flow.sources(anyOf(flow.users(seed), seed)), seed);

    llvm::SmallVector<std::pair<NodeId, Chain>, 2> planted;
    // It plants nothing one time in five, and otherwise one or both, with a cheap chain likelier.
    const NodeId pair[] = {seed, partner};
    for (NodeId id : llvm::ArrayRef(pair).take_front((below(5) + 1) / 2))
      if (flow.isSite(id)) {
        const auto &options = chains.options(ranges.hullBefore(id));
        size_t among = options.size() - 1;
        if (among > 0)
          planted.emplace_back(id, options[1 + std::min(below(among), below(among))].chain);
      }

    Repair repair(ranges, chains, foresights[below(std::size(foresights))]);
    repair.set(victim, {});
    for (NodeId id : downstream(seed, below(stepsTorn)))
      if (flow.isSite(id) && !ranges.chain(id).empty())
        repair.set(id, {});
    for (const auto &[id, chain] : planted)
      repair.set(id, chain);

    if (!repair.run(0) || repair.spent() > 0) {
      ranges.rollBack(0);
      return false;
    }
    ranges.commit();
    for (NodeId id : repair.changed()) {
      const auto place = llvm::lower_bound(reduced, id);
      const bool listed = place != reduced.end() && *place == id;
      if (listed && ranges.chain(id).empty())
        reduced.erase(place);
      else if (!listed && !ranges.chain(id).empty())
        reduced.insert(place, id);
    }
    return repair.spent() < 0;
  }

  llvm::SmallVector<NodeId, 32> downstream(NodeId start, size_t depth) const {
    llvm::SmallSetVector<NodeId, 32> reached;
    reached.insert(start);
    for (size_t next = 0; depth-- > 0;)
      for (size_t end = reached.size(); next < end; ++next)
        for (NodeId user : flow.users(reached[next]))
          reached.insert(user);
    return reached.takeVector();
  }

  Ranges &ranges;
  const Flow &flow;
  Chains &chains;
  /// Sorted.
  std::vector<NodeId> reduced;
  /// The standard fixes this engine's output, unlike that of its distributions.
  std::mt19937 random;
};

bool cheapen(Ranges &ranges, Chains &chains, NodeId id) {
  const Chain current = ranges.chain(id);
  for (unsigned link = 0; link < current.size(); ++link)
    if (tryChain(ranges, id, without(current, link)))
      return true;
  for (const Chains::Option &option : chains.options(ranges.hullBefore(id)))
    if (option.cost < chains.cost(current) && !option.chain.empty() &&
        tryChain(ranges, id, option.chain))
      return true;
  return false;
}

/// Places everything anew around each chain that one site could have. Keeps the cheapest result, if
/// that saves anything.
void restartFrom(Ranges &ranges, Chains &chains, NodeId site, uint64_t deadline) {
  Repair prefix(ranges, chains, Repair::usualForesight);
  prefix.clear();
  if (!prefix.run(0, site))
    return ranges.rollBack(0);
  const Ranges::Mark atSite = ranges.mark();
  std::vector<Chain> best;
  int64_t least = 0;
  for (const Chains::Option &option : chains.options(ranges.hullBefore(site)).drop_front()) {
    Repair repair = prefix;
    repair.set(site, option.chain);
    if (ranges.work() < deadline && repair.run(least) && repair.spent() < least)
      std::tie(best, least) = std::tuple(ranges.allChains(), repair.spent());
    ranges.rollBack(atSite);
  }
  ranges.rollBack(0);
  if (!best.empty())
    restore(ranges, best);
}

} // namespace

Chain without(Chain chain, unsigned link) {
  chain.erase(chain.begin() + link);
  return chain;
}

bool tryChain(Ranges &ranges, NodeId id, const Chain &chain) {
  Ranges::Mark mark = ranges.mark();
  ranges.setChain(id, chain);
  if (!ranges.settle())
    return true;
  ranges.rollBack(mark);
  return false;
}

void restore(Ranges &ranges, llvm::ArrayRef<Chain> chains) {
  for (auto [id, chain] : llvm::enumerate(chains))
    ranges.setChain(id, chain);
  ranges.settle();
  ranges.commit();
}

void prune(Ranges &ranges, Chains &chains) {
  for (bool changed = true; std::exchange(changed, false);)
    for (NodeId id = ranges.flow.size(); id-- > 0;)
      while (ranges.flow.isSite(id) && !ranges.chain(id).empty() && cheapen(ranges, chains, id)) {
        changed = true;
        ranges.commit();
      }
}

bool sweepsWithin(Ranges &ranges, Chains &chains, int64_t allowance) {
  Repair repair(ranges, chains, Repair::usualForesight);
  return repair.run(allowance) && repair.spent() < allowance;
}

std::optional<Failure> placeGreedily(Ranges &ranges, Chains &chains) {
  // Everything up to the first fault is the same in every sweep.
  ranges.settle();
  ranges.commit();
  std::vector<Chain> best;
  Failure failure;
  int64_t least = INT64_MAX;
  for (double foresight : foresights) {
    Repair repair(ranges, chains, foresight);
    if (repair.run(least) && repair.spent() < least) {
      std::tie(best, least) = std::tuple(ranges.allChains(), repair.spent());
    } else if (best.empty()) {
      // A sweep may give up just as its last change makes the placement sound.
      if (const std::optional<Fault> fault = ranges.settle())
        failure = {fault->node, describe(ranges, *fault)};
    }
    ranges.rollBack(0);
  }
  if (best.empty())
    return failure;
  restore(ranges, best);
  return std::nullopt;
}

std::optional<Failure> placePlainly(Ranges &ranges, Chains &chains) {
  const Interval reduced{0, ranges.program.ring.q - 1};
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    if (!Repair(ranges, chains, Repair::usualForesight).run(INT64_MAX, id))
      break;
    // A running sum depends on its own chain, which only a repair can find.
    if (ranges.flow.isSite(id) && ranges.network.nodes[id].kind != Node::Accumulate)
      if (const std::optional<Chain> chain = chains.fit(ranges.hullBefore(id), reduced))
        ranges.setChain(id, *chain);
    ranges.commit();
  }
  return placeGreedily(ranges, chains);
}

void restartFromEachSite(Ranges &ranges, Chains &chains) {
  const int64_t before = chains.total();
  if (ranges.flow.size() > mostNodesToRestart || before == 0)
    return;
  const uint64_t deadline = ranges.work() + restartBudget;
  for (NodeId site = 0; site < ranges.flow.size() && ranges.work() < deadline; ++site)
    if (ranges.flow.isSite(site))
      restartFrom(ranges, chains, site, deadline);
  if (chains.total() < before)
    prune(ranges, chains);
}

void improve(Ranges &ranges, Chains &chains) {
  prune(ranges, chains);
  Improver(ranges, chains).run();
  prune(ranges, chains);
}

} // namespace bfly
