// The chains of reducers that are worth trying on a range, and what they cost.

#pragma once

#include "excess/place/Prices.h"
#include "excess/ranges/Ranges.h"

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

  Chains(const Ranges &ranges, const Prices &prices, Objective objective);

  /// By rising cost, from the empty chain on. None is both dearer and wider than another.
  /// Reducers that aim at the output range take part only if `aimed`.
  llvm::ArrayRef<Option> options(Interval range, bool aimed = false);
  /// The cheapest way to bring a range within a target. If no option does, it goes by way of
  /// 0..q-1.
  std::optional<Chain> fit(Interval range, Interval target);

  /// Requires a range within that of the options that the chain came from.
  Interval apply(const Chain &chain, Interval range) const;
  /// The reducers that the compiler may use in this kernel.
  llvm::ArrayRef<RoutineId> reducers() const { return usable; }

  int64_t cost(const Chain &chain) const;
  /// For a whole call.
  int64_t cost(NodeId id, const Chain &chain) const;
  /// The same, for any chain that costs so much.
  int64_t cost(NodeId id, int64_t ofChain) const;
  /// What a placement's cost is given in: 1, or where reductions are counted, the price of one.
  int64_t unit() const;
  int64_t total() const;

  /// How many options it has listed: a clock, as `Ranges::work` is.
  uint64_t work() const { return optionsListed; }

  const Prices &prices;
  const Objective objective;

private:
  /// One reducer, and what it makes of a range.
  using Link = std::pair<RoutineId, Interval>;
  /// The ends of a range, and whether reducers may aim.
  using Key = std::tuple<int64_t, int64_t, unsigned>;

  const Option *cheapestInto(Interval range, Interval target);
  void findCompanionSavings();
  bool beats(RoutineId a, RoutineId b) const;
  llvm::ArrayRef<Link> linksFrom(Interval range, bool aimed);

  const Ranges &ranges;
  std::vector<RoutineId> usable;
  /// Those of them that no other beats.
  std::vector<RoutineId> worthwhile;
  /// For each usable or written reducer.
  std::vector<int64_t> costs;
  /// For a load whose companion saves a multiply, what reducing it would lose in one call.
  llvm::DenseMap<NodeId, int64_t> companionSavings;
  llvm::DenseMap<Key, std::vector<Link>> links;
  llvm::DenseMap<Key, std::vector<Option>> known;
  uint64_t optionsListed = 0;
};

} // namespace bfly
