// A cost that no sound placement is below.
//
// It ranges over the placements on one network, where each node keeps its routine and the
// reductions that the program writes stay. Every site may have any chain of the given reducers, of
// any length. A placement is sound if the excess analysis finds no fault in it.

#pragma once

#include "excess/bound/HittingSet.h"

namespace bfly {

class Bound {
public:
  /// With a tariff for each node. The ranges must hold a sound placement.
  Bound(const Ranges &ranges, Ladder ladder, std::vector<Tariff> tariffs);

  /// Raises the bound until it reaches `known`, the cost of some placement, or the clock reaches
  /// `deadline`. Stops early, and returns true, when it has a placement to suggest.
  bool raise(int64_t known, uint64_t deadline);

  int64_t value() const { return best; }
  /// The most that the suggested chain of a site costs. The suggestion may be unsound.
  int64_t suggestion(NodeId site) const;
  /// A clock that reads the same on every machine.
  uint64_t work() const { return relaxation.work() + set.work(); }

private:
  std::vector<Rung> rungsAt(double leastSupport) const;
  bool addConflicts(uint64_t budget);

  Relaxation relaxation;
  ConflictFinder finder{relaxation};
  HittingSet set;
  int64_t best = 0;
  /// What `raise` does next.
  enum { Fractions, Conflicts, Integers, Nothing } next = Fractions;
  /// Whether the last solution is in integers.
  bool isWhole = false;
};

} // namespace bfly
