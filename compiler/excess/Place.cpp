#include "excess/Place.h"

#include "excess/Explain.h"
#include "excess/Optimality.h"
#include "excess/Search.h"
#include "target/Target.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

struct Candidate {
  Methods methods;
  const Network *network;
};

/// By the cost of their arithmetic, before any reduction.
using Candidates = std::multimap<int64_t, Candidate>;

bool uses(const Network &network, Node::Kind kind) {
  return llvm::any_of(network.nodes, [&](const Node &node) { return node.kind == kind; });
}

bool multiplies(const Kernel &kernel) {
  return kernel.contains(RingExpr::Mul) || kernel.contains(RingExpr::Inverse);
}

int64_t costOf(const Program &program, const Network &network, const Methods &methods) {
  int64_t cost = 0;
  for (auto [id, node] : llvm::enumerate(network.nodes)) {
    int64_t times = network.words(id) / network.lanes;
    if (std::optional<RoutineId> method = methods.of(node.kind))
      cost += times * routineCost(program.routines[*method]);
    else if (llvm::is_contained({Node::Add, Node::Sub, Node::Accumulate}, node.kind))
      cost += times * operationCost(WordOp::Add);
  }
  return cost;
}

class Placer {
public:
  Placer(Arithmetic &arithmetic, const Kernel &kernel, Objective objective)
      : arithmetic(arithmetic), kernel(kernel), objective(objective) {}

  llvm::Expected<PlacedKernel> run(LayoutFunction layOut, Effort effort) {
    BFLY_TRY(Candidates candidates, listCandidates(layOut));
    BFLY_TRY(std::unique_ptr<Ranges> ranges, choose(candidates));

    Chains chains(*ranges, arithmetic, objective);
    Placement placement;
    if (effort == Effort::Full) {
      improve(*ranges, chains);
      if (searchExhaustively(*ranges, chains))
        placement.quality = Placement::Optimal;
    }
    prune(*ranges, chains);
    if (kernel.byHand || llvm::any_of(ranges->network.nodes, [](auto &n) { return !!n.written; }))
      placement.quality = Placement::ByHand;

    placement.methods = ranges->methods;
    for (const Node &node : ranges->network.nodes)
      if (std::optional<RoutineId> routine = ranges->methods.of(node.kind))
        placement.nodeMethods.emplace_back(Method{*routine});
      else
        placement.nodeMethods.emplace_back();
    placement.chains = ranges->allChains();
    for (NodeId id = 0; id < ranges->flow.size(); ++id)
      placement.ranges.push_back(ranges->hullBefore(id));
    placement.reductions = explainReductions(*ranges);
    return PlacedKernel{&arithmetic.program, &kernel, ranges->network, std::move(placement)};
  }

private:
  using Choices = std::vector<std::optional<RoutineId>>;

  Choices choices(RoutineKind kind, bool needed) const {
    std::vector<RoutineId> ids = arithmetic.eligible(kind);
    return needed ? Choices(ids.begin(), ids.end()) : Choices(1);
  }

  /// Every combination of routines.
  llvm::Expected<Candidates> listCandidates(LayoutFunction layOut) {
    Candidates candidates;
    for (auto product : choices(RoutineKind::Product, multiplies(kernel))) {
      int64_t factor = 1;
      if (product) {
        BFLY_TRY(const BinaryFunction *function, arithmetic.binary(*product));
        factor = function->factor();
      }
      auto [entry, isNew] = networks.try_emplace(factor);
      if (isNew)
        entry->second = layOut(factor);
      const Network &network = entry->second;

      for (auto multiplier : choices(RoutineKind::Multiplier, uses(network, Node::Scale))) {
        auto add = [&](Methods methods) {
          candidates.insert({costOf(arithmetic.program, network, methods), {methods, &network}});
        };
        add({multiplier, product, {}, {}});
        for (auto adder : choices(RoutineKind::Adder, uses(network, Node::Add)))
          for (auto subtractor : choices(RoutineKind::Subtractor, uses(network, Node::Sub)))
            if (adder || subtractor)
              add({multiplier, product, adder, subtractor});
      }
    }
    return candidates;
  }

  /// The candidate that is cheapest with greedy reductions.
  llvm::Expected<std::unique_ptr<Ranges>> choose(const Candidates &candidates) {
    std::unique_ptr<Ranges> best;
    int64_t least = INT64_MAX;
    std::optional<std::string> failure;
    for (const auto &[baseCost, candidate] : candidates) {
      if (baseCost >= least)
        break;
      BFLY_TRY(auto ranges,
               Ranges::create(arithmetic, kernel, *candidate.network, candidate.methods));
      if (!ranges)
        continue;
      Chains chains(*ranges, arithmetic, objective);
      if (std::optional<std::string> reason = placeGreedily(*ranges, chains)) {
        failure = failure.value_or("with the reducers in use, " + *reason);
      } else if (int64_t cost = baseCost + chains.total(); cost < least) {
        least = cost;
        best = std::move(ranges);
      }
    }
    if (best)
      return best;
    return errorAt(kernel.loc,
                   "cannot compile '" + kernel.name +
                       "': " + failure.value_or("no multiplier in use takes all its constants"),
                   "allow more routines in 'use', or widen the output range");
  }

  Arithmetic &arithmetic;
  const Kernel &kernel;
  Objective objective;
  std::map<int64_t, Network> networks;
};

} // namespace

llvm::Expected<PlacedKernel> placeKernel(Arithmetic &arithmetic, const Kernel &kernel,
                                         LayoutFunction layOut, Objective objective,
                                         Effort effort) {
  return Placer(arithmetic, kernel, objective).run(layOut, effort);
}

llvm::Error requireNoAdditions(const PlacedKernel &placed) {
  for (const Reduction &reduction : placed.placement.reductions)
    if (const Node &node = placed.network.nodes[reduction.node]; !node.written)
      return errorAt(node.loc,
                     "'" + placed.kernel->name + "' lacks a reduction after " +
                         toString(placed.network.stages[node.stage]) + ": " + reduction.reason,
                     "run 'bfly check' for all that are missing, or remove 'by hand'");
  return llvm::Error::success();
}

std::unique_ptr<Ranges> analyse(Arithmetic &arithmetic, const PlacedKernel &placed) {
  std::unique_ptr<Ranges> ranges = llvm::cantFail(
      Ranges::create(arithmetic, *placed.kernel, placed.network, placed.placement.methods));
  for (auto [id, chain] : llvm::enumerate(placed.placement.chains))
    ranges->setChain(id, chain);
  ranges->settle();
  ranges->commit();
  return ranges;
}

} // namespace bfly
