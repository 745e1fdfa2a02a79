// The chains of reducers that are worth trying on a range, and what they cost.

#pragma once

#include "excess/Ranges.h"

namespace bfly {

/// What the placement minimises.
enum class Objective {
  Instructions,
  /// The number of reductions, whichever reducers they use: the figure that papers quote.
  Count,
};

class Chains {
public:
  struct Option {
    Chain chain;
    int64_t cost = 0;
    Interval result;
  };

  Chains(const Ranges &ranges, Objective objective);

  /// By rising cost, from the empty chain on. None is both dearer and wider than another.
  /// Reducers that aim at the output range take part only if `aimed`.
  const std::vector<Option> &options(Interval range, bool aimed = false);
  /// The cheapest way to bring a range within a target, or null.
  const Option *fit(Interval range, Interval target);

  /// Requires a range within that of the options that the chain came from.
  Interval apply(const Chain &chain, Interval range) const;
  /// The reducers that the compiler may use in this kernel.
  llvm::ArrayRef<RoutineId> reducers() const { return usable; }

  int64_t cost(const Chain &chain) const;
  /// For a whole call.
  int64_t cost(NodeId id, const Chain &chain) const;
  int64_t total() const;

private:
  bool beats(RoutineId a, RoutineId b) const;

  const Ranges &ranges;
  std::vector<RoutineId> usable;
  /// Those of them that no other beats.
  std::vector<RoutineId> worthwhile;
  std::vector<int64_t> costs;
  std::map<std::pair<Interval, bool>, std::vector<Option>> known;
};

} // namespace bfly
