// Plans the shuffles of a kernel.
//
// A level needs its distance outside the lanes, a leaf product needs the whole leaf outside, and
// memory fixes the lanes at both ends. Between those demands the plan is a shortest path.

#pragma once

#include "layout/LaneGraph.h"
#include "layout/Steps.h"

#include <map>

namespace bfly {

/// Keeps the graphs and the orders that it works out, since every layout of a kernel needs the
/// same.
class ShufflePlanner {
public:
  /// Without a target there is one lane.
  ShufflePlanner(const Program &program, const Target *target) : program(program), target(target) {}

  /// A private order is the cheapest to reach by a forward transform and to leave by its inverse.
  Order orderFor(const Type &type);

  /// The steps with shuffles between them, each with as many lanes as the ring allows them all.
  Steps insertShuffles(const Steps &steps);

private:
  unsigned mostLaneBits(unsigned words) const;
  const LaneGraph &graph(unsigned laneBits, const std::vector<unsigned> &strides, bool inverted);
  std::optional<Lanes> cheapestAfter(Basis basis, unsigned laneBits);

  const Program &program;
  const Target *target;
  std::map<std::tuple<unsigned, std::vector<unsigned>, bool>, LaneGraph> graphs;
  std::map<unsigned, Order> orders;
};

} // namespace bfly
