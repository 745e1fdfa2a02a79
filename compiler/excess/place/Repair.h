// The greedy rule: sweep forward, and at each fault reduce the operands just enough.

#pragma once

#include "excess/place/Chains.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace bfly {

/// One attempt at a sound placement, starting from whatever chains the ranges have.
class Repair {
public:
  /// A smaller sum may spare a reduction later. The foresight is how much more it will pay for one
  /// that is smaller by q, in the units in which a plain sum costs 8: nothing but to break a tie,
  /// one instruction, or about one reducer.
  static constexpr double noForesight = 0.01, usualForesight = 8, farForesight = 24;

  Repair(Ranges &ranges, Chains &chains, double foresight)
      : ranges(ranges), chains(chains), foresight(foresight) {}

  void set(NodeId id, const Chain &chain);
  /// Takes out every reduction that the compiler has placed.
  void clear();

  /// Returns whether the placement is now sound. Gives up once it has spent over `allowance`.
  /// Looks no further than the node `last`.
  bool run(int64_t allowance, NodeId last = UINT_MAX);

  /// How much dearer it has made the placement.
  int64_t spent() const { return extraCost; }
  llvm::ArrayRef<NodeId> changed() const { return changedNodes; }

private:
  bool mend(const Fault &fault, unsigned attempt);
  bool require(NodeId id, Interval target);
  bool narrow(NodeId id);
  bool mendSum(const Fault &fault, bool wholeVectors);
  bool mendAccumulator(NodeId id, std::optional<Interval> target = {});
  bool narrowFactors(NodeId id);
  llvm::ArrayRef<Chains::Option> optionsAt(NodeId id);

  Ranges &ranges;
  Chains &chains;
  double foresight;
  int64_t extraCost = 0;
  std::vector<NodeId> changedNodes;
  llvm::DenseMap<NodeId, unsigned> attempts;
  /// What mending one fault has required so far. A chain of squarings has 2^k paths to each node.
  llvm::SmallDenseSet<std::tuple<NodeId, int64_t, int64_t>, 8> asked;
};

} // namespace bfly
