// Picks the strides that a kernel may need, and finds the cheapest path through their states.

#include "layout/Shuffles.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <set>

namespace bfly {
namespace {

using State = LaneGraph::State;
using Costs = LaneGraph::Costs;

/// Three spare strides let a leaf of degree 8 leave the lanes.
constexpr unsigned spareStrides = 3;
/// An order that needs more states than this to reach by shuffles is gathered lane by lane.
constexpr size_t maxStates = 16000;

/// The strides that leaves of a degree may need: the least few powers of two, and the same times
/// the degree's odd part.
void addStrides(std::set<unsigned> &strides, unsigned degree, unsigned laneBits, unsigned length) {
  for (unsigned odd : {1U, degree >> std::countr_zero(degree)})
    for (unsigned bit = 0; bit < laneBits + spareStrides; ++bit)
      if (length % (odd << (bit + 1)) == 0 || (odd == 1 && bit < laneBits))
        strides.insert(odd << bit);
}

std::vector<unsigned> stridesFor(const Steps &steps, unsigned laneBits, unsigned length) {
  std::set<unsigned> strides;
  addStrides(strides, 1, laneBits, length);
  for (const Step &step : steps) {
    const unsigned degree = step.kind == Step::Level ? step.inTransform->distance : step.degree;
    const bool isWhole =
        (step.kind == Step::Shift || step.kind == Step::Monomial) && degree == step.length;
    if (degree % (1U << laneBits) != 0 && !step.isConvolution() && !isWhole)
      addStrides(strides, degree, laneBits, length);
  }
  for (const Step &step : steps) {
    if (!step.words || step.length != length)
      continue;
    std::set<unsigned> more = strides;
    for (unsigned stride : lanesOf(*step.words, laneBits, length).value_or(Lanes()))
      more.insert(stride);
    size_t states = 1;
    for (unsigned bit = 0; bit < laneBits; ++bit)
      states *= more.size() - bit;
    if (states <= maxStates)
      strides = std::move(more);
  }
  return {strides.begin(), strides.end()};
}

/// Finds, for every step and every state, the cheapest way to have its result so, and then walks
/// back from the output.
class PathFinder {
public:
  PathFinder(const Steps &steps, const Program &program, const LaneGraph &graph, unsigned length)
      : steps(steps), program(program), graph(graph), length(length), reaches(steps.size()) {}

  std::optional<Steps> run() {
    for (StepId id = 0; id < steps.size(); ++id) {
      plan(steps[id], reaches[id]);
      if (steps[id].kind == Step::Arrange)
        share(id);
      if (steps[id].kind == Step::Write &&
          reaches[id].costs[stateOf(steps[id])] == LaneGraph::impossible)
        return std::nullopt;
    }
    for (StepId id = 0; id < steps.size(); ++id)
      if (steps[id].kind == Step::Write)
        follow(id, stateOf(steps[id]));
    return std::move(result);
  }

private:
  /// What it takes to have the result of one step in each state.
  struct Reach {
    Costs costs;
    /// Empty if no shuffle follows the step.
    LaneGraph::Arrivals via;
    /// Whether the costs allow for every shuffle, after this step or before it.
    bool closed = false;
    /// Whether the last level or product had to mind the lanes, so that a shuffle may follow it.
    bool amongShuffles = false;
  };

  unsigned lanes() const { return 1U << graph.laneBits; }

  /// Shorter polynomials, and those that vectors do not divide, keep the standard lanes.
  bool isFixed(const Step &step) const { return step.length != length || length % lanes() != 0; }

  /// A cache fills only half the lanes of a product in pairs, so it is read straight into place.
  static bool isGathered(const Step &step) {
    return step.kind == Step::Read && step.summation == Summation::InPairs;
  }

  State stateOf(const Step &access) const {
    std::optional<Lanes> lanes = lanesOf(*access.words, graph.laneBits, access.length);
    return lanes && !isFixed(access) ? graph.find(*lanes).value_or(0) : 0;
  }

  /// Rules out the states that a step cannot work in. Returns whether it minds at all.
  bool constrain(const Step &step, Costs &costs) const {
    if (step.kind == Step::Level)
      return graph.keepApart(costs, step.inTransform->distance,
                             program.butterflies[step.inTransform->butterfly].radix());
    if (step.isConvolution() || isFixed(step) || step.kind == Step::Pad)
      std::fill(costs.begin() + 1, costs.end(), LaneGraph::impossible);
    if (step.isConvolution() || step.kind == Step::Pad) {
      if ((step.kind == Step::Pad ? length : step.degree) % lanes() != 0)
        costs[0] = LaneGraph::impossible;
      return step.isConvolution();
    }
    if (step.summation == Summation::InPairs && step.kind != Step::Read) {
      graph.keepInPairs(costs, step.degree);
      return true;
    }
    // A leaf that lies across vectors turns by renaming them.
    if (step.kind == Step::Shift && step.degree <= Step::maxStraightDegree && step.degree < length)
      return graph.keepApart(costs, 1, step.degree);
    // A cache leaves out whole vectors, which then need no multiply.
    return llvm::is_contained({Step::Product, Step::Inverse, Step::Wrap}, step.kind) &&
           graph.keepApart(costs, 1, step.degree);
  }

  void close(const Step &step, Reach &reach, bool late) const {
    if (!isFixed(step) && step.kind != Step::Arrange && !isGathered(step))
      reach.via = graph.spread(reach.costs, late);
    reach.closed = true;
  }

  /// Shuffles come as late as they can, which spreads them between the levels and keeps sums and
  /// products in separate vectors for longer. But none comes among the levels that do not need it,
  /// where it would enlarge their block.
  void plan(const Step &step, Reach &reach) {
    reach.costs = step.kind == Step::Read && !isGathered(step) ? graph.startingAt(stateOf(step))
                                                               : Costs(graph.states.size());
    const bool minds = constrain(step, reach.costs);
    const bool joins = step.operands.size() > 1;
    if (step.kind == Step::Level && !step.forward && step.inTransform->twists.empty())
      graph.discourageMixing(reach.costs, step.inTransform->distance);
    for (StepId id : step.operands) {
      Reach &operand = reaches[id];
      if (!operand.closed &&
          (minds || joins || step.kind == Step::Write || step.kind == Step::Fold))
        close(steps[id], operand, false);
      for (auto [total, cost] : llvm::zip(reach.costs, operand.costs))
        total = std::min(total + cost, LaneGraph::impossible);
      reach.closed = operand.closed && step.kind != Step::Pad;
      reach.amongShuffles = operand.amongShuffles;
    }
    if (step.kind == Step::Level || step.kind == Step::Product || step.kind == Step::Inverse)
      reach.amongShuffles = minds || step.kind != Step::Level;
    if ((reach.amongShuffles || joins) && step.kind != Step::Write)
      close(step, reach, reach.amongShuffles);
  }

  /// The products that take an arranged factor pay for its shuffles only once between them.
  void share(StepId id) {
    unsigned users = 0;
    for (const Step &step : steps)
      users += llvm::is_contained(step.operands, id) ? step.rounds : 0;
    for (unsigned &cost : reaches[id].costs)
      if (cost != LaneGraph::impossible)
        cost /= std::max(users / steps[id].rounds, 1U);
  }

  StepId follow(StepId id, State state) {
    if (auto found = followed.find({id, state}); found != followed.end())
      return found->second;
    Step step;
    if (const LaneGraph::Move *move = reaches[id].via.empty() ? nullptr : reaches[id].via[state]) {
      step.kind = Step::Shuffle;
      step.operands = {follow(id, move->from)};
      step.stage = steps[id].stage;
      step.loc = steps[id].loc;
      step.length = steps[id].length;
      step.rounds = steps[id].rounds;
      step.shuffle = &graph.shuffles[move->shuffle];
      step.entering = move->stride;
    } else {
      step = steps[id];
      for (StepId &operand : step.operands)
        operand = follow(operand, state);
    }
    step.lanes = graph.states[state];
    // Reading again costs no more than fetching what was kept.
    if (step.kind != Step::Read)
      followed[{id, state}] = result.size();
    result.push_back(std::move(step));
    return result.size() - 1;
  }

  const Steps &steps;
  const Program &program;
  const LaneGraph &graph;
  unsigned length;
  std::vector<Reach> reaches;
  std::map<std::pair<StepId, State>, StepId> followed;
  Steps result;
};

} // namespace

unsigned ShufflePlanner::mostLaneBits(unsigned words) const {
  return target ? llvm::Log2_32(std::min(target->lanes(program.word), words)) : 0;
}

const LaneGraph &ShufflePlanner::graph(unsigned laneBits, const std::vector<unsigned> &strides,
                                       bool inverted) {
  auto found = graphs.find({laneBits, strides, inverted});
  if (found != graphs.end())
    return found->second;
  std::vector<BitShuffle> shuffles;
  if (laneBits > 0)
    for (const BitShuffle &shuffle : target->bitShuffles(laneBits, program.word))
      shuffles.push_back(inverted ? shuffle.inverse() : shuffle);
  return graphs.try_emplace({laneBits, strides, inverted}, laneBits, strides, std::move(shuffles))
      .first->second;
}

std::optional<Lanes> ShufflePlanner::cheapestAfter(Basis basis, unsigned laneBits) {
  const Ring &ring = program.ring;
  const unsigned degree = leafDegree(ring, basis);
  std::set<unsigned> set;
  addStrides(set, degree, laneBits, ring.n);
  const std::vector<unsigned> strides(set.begin(), set.end());

  // Played backwards, the inverse is a forward transform on the inverted shuffles.
  auto through = [&](bool inverse) {
    const LaneGraph &lanes = graph(laneBits, strides, inverse);
    Costs costs = lanes.startingAt(0);
    lanes.spread(costs);
    const auto radices = ring.radices();
    unsigned distance = ring.n;
    for (unsigned radix : llvm::ArrayRef(radices).take_front(basis.levels)) {
      lanes.keepApart(costs, distance /= radix, radix);
      if (inverse)
        lanes.discourageMixing(costs, distance);
      lanes.spread(costs);
    }
    return costs;
  };
  const Costs there = through(false), back = through(true);
  const std::vector<Lanes> &states = graph(laneBits, strides, false).states;
  auto rank = [&](State state) {
    auto inLeaf = [&](unsigned stride) { return stride % degree != 0; };
    return std::tuple(there[state] + back[state], there[state],
                      llvm::count_if(states[state], inLeaf));
  };
  State best = 0;
  for (State state = 1; state < states.size(); ++state)
    if (rank(state) < rank(best))
      best = state;
  return there[best] == LaneGraph::impossible ? std::nullopt : std::optional(states[best]);
}

Order ShufflePlanner::orderFor(const Type &type) {
  const unsigned n = program.ring.n;
  if (!type.anyOrder || type.basis.levels == 0)
    return type.order.empty() ? orderOf({}, n) : type.order;
  const Basis basis = type.basis;
  Order &order = orders[basis.levels];
  for (unsigned laneBits = mostLaneBits(1U << std::countr_zero(n)); order.empty(); --laneBits)
    if (std::optional<Lanes> lanes = cheapestAfter(basis, laneBits))
      order = orderOf(*lanes, n);
  return order;
}

Steps ShufflePlanner::insertShuffles(const Steps &steps) {
  unsigned length = 0, fewestWords = UINT_MAX;
  for (const Step &step : steps) {
    length = std::max(length, step.length);
    if (step.words)
      fewestWords = std::min<unsigned>(fewestWords, step.words->size());
  }
  // One lane suits every step, so this ends.
  for (unsigned laneBits = mostLaneBits(fewestWords);; --laneBits) {
    const LaneGraph &lanes = graph(laneBits, stridesFor(steps, laneBits, length), false);
    if (std::optional<Steps> planned = PathFinder(steps, program, lanes, length).run())
      return std::move(*planned);
  }
}

} // namespace bfly
