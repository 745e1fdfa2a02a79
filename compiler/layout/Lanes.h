// Plans the shuffles of a kernel.
//
// A level needs its index bit outside the lanes, a leaf product needs all the leaf's bits outside,
// and memory fixes the lanes at both ends. Which index bits are in the lanes is a small state, and
// the target's shuffles are moves between states, so the cheapest plan is a shortest path.

#pragma once

#include "layout/Steps.h"

#include <map>

namespace bfly {

/// The order that has `lanes` at the bottom and is otherwise as near to standard as can be.
BitPositions positionsWith(const Lanes &lanes, unsigned indexBits);

class LanePlanner {
public:
  LanePlanner(unsigned indexBits, unsigned laneBits, std::vector<BitShuffle> shuffles);

  /// The lanes that are cheapest to reach by a forward transform and to leave by its inverse.
  Lanes cheapestAfter(unsigned levels) const;

  /// Sets the lanes of every step, so that the root can be stored in the order `output`.
  void insertShuffles(Step &root, const BitPositions &output) const;

private:
  using State = unsigned;
  using Costs = std::vector<unsigned>;

  struct Move {
    State from;
    State to;
    unsigned shuffle;
    unsigned bit;
  };
  using Graph = std::vector<std::vector<Move>>;

  /// For each state, the cheapest way to have a step's result in it.
  struct Plan {
    Costs costs;
    /// The shuffle that arrives in the state, or null if the step itself is done there.
    std::vector<const Move *> via;
    std::vector<Plan> operands;
    bool afterHighLevel = false;
  };

  void addStates(Lanes &prefix);
  Graph connect(bool inverted) const;
  State stateOf(const BitPositions &positions) const;
  Costs startingAt(State state) const;
  void keepOutside(Costs &costs, unsigned firstBit, unsigned lastBit) const;
  void discourageMixing(Costs &costs, unsigned bit) const;
  std::vector<const Move *> spread(Costs &costs, const Graph &graph, unsigned surcharge) const;
  Plan plan(const Step &step) const;
  void follow(Step &step, const Plan &plan, State state) const;

  unsigned indexBits;
  unsigned laneBits;
  /// Only index bits below this ever enter the lanes.
  unsigned lowBits;
  std::vector<BitShuffle> shuffles;
  /// The first is the standard order.
  std::vector<Lanes> states;
  std::map<Lanes, State> numbers;
  Graph moves;
};

} // namespace bfly
