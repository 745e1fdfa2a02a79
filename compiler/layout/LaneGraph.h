// The lanes that a polynomial can have, as the states of a graph whose edges are the target's
// shuffles. The cheapest way from one to another is then a shortest path.

#pragma once

#include "layout/Lanes.h"
#include "target/Target.h"

#include "llvm/ADT/DenseMap.h"

namespace bfly {

class LaneGraph {
public:
  /// State 0 has the standard lanes.
  using State = unsigned;
  /// For each state.
  using Costs = std::vector<unsigned>;
  static constexpr unsigned impossible = 1U << 30;

  struct Move {
    State from;
    State to;
    unsigned shuffle;
    /// The stride that enters the lanes, for a shuffle of two vectors.
    unsigned stride;
  };
  /// For each state, the move that arrives there, or null.
  using Arrivals = std::vector<const Move *>;

  /// Only `strides` ever enter the lanes. They rise, and include the standard ones.
  LaneGraph(unsigned laneBits, std::vector<unsigned> strides, std::vector<BitShuffle> shuffles);

  std::optional<State> find(const Lanes &lanes) const;
  Costs startingAt(State state) const;

  /// Rules out the states in which vectors cannot be combined so. Returns whether there are any.
  bool keepApart(Costs &costs, unsigned distance, unsigned radix) const;
  /// Rules out the states in which neighbouring lanes are not neighbours in a leaf, or in which any
  /// other lane is in the same leaf.
  void keepInPairs(Costs &costs, unsigned degree) const;

  /// An inverse leaves large sums and small products, told apart by the strides of the last few
  /// levels. While those are outside the lanes, only the vectors of sums need reducing.
  void discourageMixing(Costs &costs, unsigned distance) const;
  /// Lowers each cost to what shuffles can reach it for. A tie goes to the shuffle if `late`.
  Arrivals spread(Costs &costs, bool late = true) const;

  const unsigned laneBits;
  const std::vector<unsigned> strides;
  const std::vector<BitShuffle> shuffles;
  std::vector<Lanes> states;

private:
  void addStates(Lanes &prefix);
  void addMoves(State from);
  bool fits(unsigned stride, const Lanes &lanes) const;
  uint64_t keyOf(const Lanes &lanes) const;

  llvm::DenseMap<uint64_t, State> numbers;
  std::vector<std::vector<Move>> moves;
};

} // namespace bfly
