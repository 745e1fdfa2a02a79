// How much a place may spend on reducers, as a few rungs.

#pragma once

#include "arith/Summary.h"

namespace bfly {

/// 0 allows no reducer, each further rung a dearer chain of them, and the top one any chain at all.
using Rung = unsigned;

class Ladder {
public:
  struct Reducer {
    const Summary *summary = nullptr;
    /// Above 0.
    int64_t cost = 0;
  };

  /// Has a rung for every cost that a chain can have, up to the first that is over `dearest`.
  Ladder(std::vector<Reducer> all, int64_t dearest);

  Rung top() const { return costs.size() - 1; }
  /// The least that a chain costs if no lower rung allows it.
  int64_t cost(Rung rung) const { return costs[rung]; }
  /// The highest rung whose cost is at most this.
  Rung within(int64_t cost) const;

  const std::vector<Reducer> reducers;

private:
  std::vector<int64_t> costs;
};

} // namespace bfly
