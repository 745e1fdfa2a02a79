// Lists the sums of the reducers' costs in rising order.

#include "excess/bound/Ladder.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace bfly {

/// Each rung of each place is a variable for the solver. With fewer, the bound is only weaker.
constexpr size_t mostRungs = 16;

Ladder::Ladder(std::vector<Reducer> all, int64_t dearest) : reducers(std::move(all)) {
  for (std::set<int64_t> sums{0}; !sums.empty() && costs.size() < mostRungs;) {
    costs.push_back(sums.extract(sums.begin()).value());
    if (costs.back() > dearest)
      break;
    for (const Reducer &reducer : reducers)
      sums.insert(costs.back() + reducer.cost);
  }
}

Rung Ladder::within(int64_t cost) const {
  return llvm::upper_bound(costs, cost) - costs.begin() - 1;
}

} // namespace bfly
