// Lists the states and the moves between them, and finds shortest paths.

#include "layout/LaneGraph.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace bfly {
namespace {

/// Shuffle costs are multiplied by this, so that smaller charges only break ties.
constexpr unsigned shuffleWeight = 16;

} // namespace

LaneGraph::LaneGraph(unsigned laneBits, std::vector<unsigned> strides,
                     std::vector<BitShuffle> shuffles)
    : laneBits(laneBits), strides(std::move(strides)), shuffles(std::move(shuffles)) {
  Lanes prefix;
  addStates(prefix);
  std::iter_swap(states.begin(), llvm::find(states, standardLanes(laneBits)));
  for (auto [state, lanes] : llvm::enumerate(states))
    numbers[keyOf(lanes)] = state;
  moves.resize(states.size());
  for (State from = 0; from < states.size(); ++from)
    addMoves(from);
}

bool LaneGraph::fits(unsigned stride, const Lanes &lanes) const {
  return llvm::all_of(lanes, [&](unsigned other) { return isApart(stride, other, 2); });
}

uint64_t LaneGraph::keyOf(const Lanes &lanes) const {
  uint64_t key = 0;
  for (unsigned stride : lanes)
    key = key * (strides.size() + 1) + (llvm::find(strides, stride) - strides.begin());
  return key;
}

void LaneGraph::addStates(Lanes &prefix) {
  if (prefix.size() == laneBits)
    return states.push_back(prefix);
  for (unsigned stride : strides)
    if (fits(stride, prefix)) {
      prefix.push_back(stride);
      addStates(prefix);
      prefix.pop_back();
    }
}

void LaneGraph::addMoves(State from) {
  const Lanes &lanes = states[from];
  Lanes outside;
  llvm::copy_if(strides, std::back_inserter(outside), [&](unsigned s) { return fits(s, lanes); });
  for (auto [number, shuffle] : llvm::enumerate(shuffles))
    for (unsigned stride : shuffle.takesPair() ? outside : Lanes{0}) {
      Lanes to;
      for (unsigned source : llvm::ArrayRef(shuffle.from).drop_back())
        to.push_back(source == laneBits ? stride : lanes[source]);
      moves[from].push_back({from, *find(to), static_cast<unsigned>(number), stride});
    }
}

std::optional<LaneGraph::State> LaneGraph::find(const Lanes &lanes) const {
  auto found = numbers.find(keyOf(lanes));
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

LaneGraph::Costs LaneGraph::startingAt(State state) const {
  Costs costs(states.size(), impossible);
  costs[state] = 0;
  return costs;
}

bool LaneGraph::keepApart(Costs &costs, unsigned distance, unsigned radix) const {
  Lanes clashing;
  llvm::copy_if(strides, std::back_inserter(clashing),
                [&](unsigned stride) { return !isApart(stride, distance, radix); });
  for (auto [lanes, cost] : llvm::zip(states, costs))
    for (unsigned stride : clashing)
      if (llvm::is_contained(lanes, stride))
        cost = impossible;
  return !clashing.empty();
}

void LaneGraph::keepInPairs(Costs &costs, unsigned degree) const {
  auto isInLeaf = [&](unsigned stride) { return stride % degree != 0; };
  for (auto [lanes, cost] : llvm::zip(states, costs))
    if (!lanes.empty() && (lanes[0] != 1 || llvm::any_of(llvm::drop_begin(lanes), isInLeaf)))
      cost = impossible;
}

void LaneGraph::discourageMixing(Costs &costs, unsigned distance) const {
  for (auto [lanes, cost] : llvm::zip(states, costs))
    for (unsigned stride : lanes)
      if (stride < distance && cost < impossible)
        cost += shuffleWeight / 2 * stride / distance;
}

/// Dijkstra's algorithm.
LaneGraph::Arrivals LaneGraph::spread(Costs &costs, bool late) const {
  Arrivals via(states.size());
  using Entry = std::pair<unsigned, State>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (auto [state, cost] : llvm::enumerate(costs))
    if (cost < impossible)
      queue.emplace(cost, state);
  for (; !queue.empty(); queue.pop()) {
    auto [cost, state] = queue.top();
    if (cost != costs[state])
      continue;
    for (const Move &move : moves[state]) {
      unsigned total = cost + shuffles[move.shuffle].cost * shuffleWeight;
      if (total < costs[move.to])
        queue.emplace(total, move.to);
      else if (total > costs[move.to] || via[move.to] || !late)
        continue;
      costs[move.to] = total;
      via[move.to] = &move;
    }
  }
  return via;
}

} // namespace bfly
