#include "layout/Lanes.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>
#include <queue>

namespace bfly {
namespace {

constexpr unsigned impossible = 1U << 30;
/// Three spare bits let the largest straight-line leaf leave the lanes.
constexpr unsigned spareBits = 3;
/// Shuffle costs are multiplied by this, so that smaller charges only break ties.
constexpr unsigned shuffleWeight = 16;

} // namespace

BitPositions positionsWith(const Lanes &lanes, unsigned indexBits) {
  BitPositions positions(indexBits);
  std::iota(positions.begin(), positions.end(), 0);
  unsigned vacated = lanes.size();
  for (unsigned bit = 0; bit < lanes.size(); ++bit) {
    if (llvm::is_contained(lanes, bit))
      continue;
    while (!llvm::is_contained(lanes, vacated))
      ++vacated;
    positions[bit] = vacated++;
  }
  for (auto [position, bit] : llvm::enumerate(lanes))
    positions[bit] = position;
  return positions;
}

LanePlanner::LanePlanner(unsigned indexBits, unsigned laneBits, std::vector<BitShuffle> shuffles)
    : indexBits(indexBits), laneBits(laneBits), lowBits(std::min(indexBits, laneBits + spareBits)),
      shuffles(std::move(shuffles)) {
  Lanes prefix;
  addStates(prefix);
  moves = connect(false);
}

void LanePlanner::addStates(Lanes &prefix) {
  if (prefix.size() == laneBits) {
    numbers[prefix] = states.size();
    states.push_back(prefix);
    return;
  }
  for (unsigned bit = 0; bit < lowBits; ++bit)
    if (!llvm::is_contained(prefix, bit)) {
      prefix.push_back(bit);
      addStates(prefix);
      prefix.pop_back();
    }
}

LanePlanner::Graph LanePlanner::connect(bool inverted) const {
  Graph graph(states.size());
  for (auto [number, original] : llvm::enumerate(shuffles)) {
    BitShuffle shuffle = inverted ? original.inverse() : original;
    for (State from = 0; from < states.size(); ++from)
      for (unsigned bit = 0; bit < lowBits; ++bit) {
        if (llvm::is_contained(states[from], bit))
          continue;
        Lanes to;
        for (unsigned source : llvm::ArrayRef(shuffle.from).drop_back())
          to.push_back(source == laneBits ? bit : states[from][source]);
        graph[from].push_back({from, numbers.at(to), static_cast<unsigned>(number), bit});
        if (!shuffle.takesPair())
          break;
      }
  }
  return graph;
}

LanePlanner::State LanePlanner::stateOf(const BitPositions &positions) const {
  Lanes lanes(laneBits);
  for (auto [bit, position] : llvm::enumerate(positions))
    if (position < laneBits)
      lanes[position] = bit;
  return numbers.at(lanes);
}

LanePlanner::Costs LanePlanner::startingAt(State state) const {
  Costs costs(states.size(), impossible);
  costs[state] = 0;
  return costs;
}

void LanePlanner::keepOutside(Costs &costs, unsigned firstBit, unsigned lastBit) const {
  for (auto [lanes, cost] : llvm::zip(states, costs))
    if (llvm::any_of(lanes, [&](unsigned bit) { return firstBit <= bit && bit <= lastBit; }))
      cost = impossible;
}

/// An inverse leaves large sums and small products, told apart by the bits of the last few levels.
/// While those bits are outside the lanes, only the vectors of sums need reducing.
void LanePlanner::discourageMixing(Costs &costs, unsigned bit) const {
  for (auto [lanes, cost] : llvm::zip(states, costs))
    for (unsigned inside : lanes)
      if (inside < bit && cost < impossible)
        cost += 8U >> (bit - inside);
}

/// Dijkstra's algorithm. A tie goes to the shuffle, which so comes as late as it can: that spreads
/// shuffles between the levels, and keeps sums and products in separate vectors for longer.
std::vector<const LanePlanner::Move *> LanePlanner::spread(Costs &costs, const Graph &graph,
                                                           unsigned surcharge) const {
  std::vector<const Move *> via(states.size());
  using Entry = std::pair<unsigned, State>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (auto [state, cost] : llvm::enumerate(costs))
    if (cost < impossible)
      queue.emplace(cost, state);
  for (; !queue.empty(); queue.pop()) {
    auto [cost, state] = queue.top();
    if (cost != costs[state])
      continue;
    for (const Move &move : graph[state]) {
      unsigned total = cost + (shuffles[move.shuffle].cost + surcharge) * shuffleWeight;
      if (total < costs[move.to])
        queue.emplace(total, move.to);
      else if (total > costs[move.to] || via[move.to])
        continue;
      costs[move.to] = total;
      via[move.to] = &move;
    }
  }
  return via;
}

Lanes LanePlanner::cheapestAfter(unsigned levels) const {
  auto through = [&](const Graph &graph, bool joins) {
    Costs costs = startingAt(0);
    spread(costs, graph, 0);
    for (unsigned bit = indexBits; bit-- > indexBits - levels;) {
      keepOutside(costs, bit, bit);
      if (joins)
        discourageMixing(costs, bit);
      spread(costs, graph, 0);
    }
    return costs;
  };
  // Played backwards, the inverse is a forward transform on the inverted shuffles.
  Costs there = through(moves, false);
  Costs back = through(connect(true), true);
  auto rank = [&](State state) {
    auto inLeaf = [&](unsigned bit) { return bit < indexBits - levels; };
    return std::tuple(there[state] + back[state], there[state],
                      llvm::count_if(states[state], inLeaf));
  };
  State best = 0;
  for (State state = 1; state < states.size(); ++state)
    if (rank(state) < rank(best))
      best = state;
  return states[best];
}

LanePlanner::Plan LanePlanner::plan(const Step &step) const {
  Plan result;
  result.costs =
      step.kind == Step::Read ? startingAt(stateOf(step.positions)) : Costs(states.size(), 0);
  for (const Step &operand : step.operands) {
    result.operands.push_back(plan(operand));
    result.afterHighLevel = result.operands.back().afterHighLevel;
    for (auto [total, cost] : llvm::zip(result.costs, result.operands.back().costs))
      total = std::min(total + cost, impossible);
  }
  if (step.kind == Step::Level) {
    keepOutside(result.costs, step.bit, step.bit);
    if (step.joins)
      discourageMixing(result.costs, step.bit);
    result.afterHighLevel = step.bit >= lowBits;
  } else if (step.isConvolution()) {
    std::fill(result.costs.begin() + 1, result.costs.end(), impossible);
  } else if (step.kind == Step::Product && step.leafBits > 0) {
    keepOutside(result.costs, 0, step.leafBits - 1);
  }
  // A shuffle among the high levels would bring low bits into their pass, and enlarge its block.
  result.via = spread(result.costs, moves, result.afterHighLevel ? 1 : 0);
  return result;
}

void LanePlanner::follow(Step &step, const Plan &plan, State state) const {
  if (const Move *move = plan.via[state]) {
    follow(step, plan, move->from);
    step = Step::after(std::move(step), Step::Shuffle);
    step.shuffle = shuffles[move->shuffle];
    step.bit = move->bit;
  } else {
    for (auto [operand, operandPlan] : llvm::zip(step.operands, plan.operands))
      follow(operand, operandPlan, state);
  }
  step.lanes = states[state];
}

void LanePlanner::insertShuffles(Step &root, const BitPositions &output) const {
  follow(root, plan(root), stateOf(output));
}

} // namespace bfly
