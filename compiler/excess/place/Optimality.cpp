// The depth-first search over further reducers, cut off by cost and by a budget of work.

#include "excess/place/Optimality.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace bfly {
namespace {

/// In elements that the analysis computes. It suffices for about four reductions.
constexpr uint64_t proofBudget = 300'000;
/// Each reducer is one level of recursion.
constexpr unsigned maxDepth = 256;

class Exhauster {
public:
  Exhauster(Ranges &ranges, Chains &chains)
      : ranges(ranges), flow(ranges.flow), chains(chains), best(ranges.allChains()),
        frozen(flow.size()) {}

  bool run() {
    for (NodeId id = 0; id < flow.size(); ++id)
      if (flow.isSite(id)) {
        least += chains.cost(id, ranges.chain(id));
        ranges.setChain(id, {});
      }
    deadline = ranges.work() + proofBudget;
    bool finished = least == 0 || explore(0, 0);
    for (auto [id, chain] : llvm::enumerate(best))
      ranges.setChain(id, chain);
    ranges.settle();
    ranges.commit();
    return finished;
  }

private:
  /// Covers every placement that extends the current chains on nodes that are not frozen.
  /// Returns false if it ran out of budget.
  bool explore(int64_t cost, unsigned depth) {
    if (ranges.work() + steps > deadline || depth > maxDepth)
      return false;
    std::optional<Fault> fault = ranges.settle();
    if (!fault) {
      best = ranges.allChains();
      least = cost;
      return true;
    }
    std::vector<NodeId> suspects = sitesBehind(*fault);
    for (NodeId id : suspects) {
      for (RoutineId reducer : chains.reducers()) {
        Chain longer = ranges.chain(id);
        longer.push_back(reducer);
        int64_t dearer = cost + chains.cost(id, longer) - chains.cost(id, ranges.chain(id));
        if (dearer >= least)
          continue;
        Ranges::Mark mark = ranges.mark();
        ranges.setChain(id, longer);
        if (!explore(dearer, depth + 1))
          return false;
        ranges.rollBack(mark);
      }
      // Every placement that lengthens this chain has now been seen.
      frozen.set(id);
    }
    for (NodeId id : suspects)
      frozen.reset(id);
    return true;
  }

  std::vector<NodeId> sitesBehind(const Fault &fault) {
    llvm::SetVector<NodeId> cone;
    // Only a running sum feeds its chain back into itself.
    if (ranges.network.nodes[fault.node].kind == Node::Accumulate)
      cone.insert(fault.node);
    cone.insert(flow.sources(fault.node).begin(), flow.sources(fault.node).end());
    for (size_t next = 0; next < cone.size(); ++next)
      for (NodeId source : flow.sources(cone[next]))
        cone.insert(source);
    steps += cone.size();
    std::vector<NodeId> sites;
    llvm::copy_if(cone, std::back_inserter(sites),
                  [&](NodeId id) { return flow.isSite(id) && !frozen[id]; });
    return sites;
  }

  Ranges &ranges;
  const Flow &flow;
  Chains &chains;
  std::vector<Chain> best;
  int64_t least = 0;
  llvm::BitVector frozen;
  uint64_t steps = 0;
  uint64_t deadline = 0;
};

} // namespace

bool searchExhaustively(Ranges &ranges, Chains &chains) { return Exhauster(ranges, chains).run(); }

} // namespace bfly
