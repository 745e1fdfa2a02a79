#include "excess/Place.h"

#include "excess/Choose.h"
#include "excess/Explain.h"
#include "excess/Optimality.h"
#include "excess/Search.h"
#include "excess/Substitute.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

bool isByHand(const Ranges &ranges) {
  return ranges.kernel.byHand || llvm::any_of(ranges.network.nodes, [](const Node &node) {
           return node.written.has_value();
         });
}

int64_t arithmeticCost(const Ranges &ranges) {
  int64_t cost = 0;
  for (auto [id, node] : llvm::enumerate(ranges.network.nodes))
    if (ranges.routine(id) ||
        llvm::is_contained({Node::Add, Node::Sub, Node::Accumulate}, node.kind))
      cost += ranges.arithmetic.cost(ranges.routine(id)) * ranges.network.words(id);
  return cost / ranges.network.lanes;
}

/// Takes a greedy placement to the cheapest that the effort finds.
llvm::Expected<Placement::Quality> refine(Choice &choice, Objective objective, Effort effort) {
  Ranges &ranges = *choice.ranges;
  if (effort == Effort::Plain)
    return Placement::Plain;
  Chains chains(ranges, objective);
  if (effort == Effort::Full)
    improve(ranges, chains);
  // A count of reductions, or an audit of them, is about one method throughout.
  if (objective == Objective::Instructions && !isByHand(ranges))
    BFLY_CHECK(substituteMethods(ranges, chains, effort));
  const bool optimal = effort == Effort::Full && searchExhaustively(ranges, chains);
  prune(ranges, chains);
  choice.cost = arithmeticCost(ranges) + chains.total();
  if (isByHand(ranges))
    return Placement::ByHand;
  return optimal ? Placement::Optimal : Placement::Irredundant;
}

} // namespace

llvm::Expected<PlacedKernel> placeKernel(Arithmetic &arithmetic, const Kernel &kernel,
                                         LayoutFunction layOut, Objective objective,
                                         Effort effort) {
  BFLY_TRY(auto finalists, chooseMethods(arithmetic, kernel, layOut, objective, effort));
  Placement placement;
  Choice choice;
  for (Choice &finalist : finalists) {
    BFLY_TRY(Placement::Quality quality, refine(finalist, objective, effort));
    if (!choice.ranges || finalist.cost < choice.cost) {
      choice = std::move(finalist);
      placement.quality = quality;
    }
  }

  Ranges &ranges = *choice.ranges;
  placement.methods = ranges.methods;
  placement.chains = ranges.allChains();
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    placement.nodeMethods.push_back(ranges.method(id));
    placement.ranges.push_back(ranges.hullBefore(id));
  }
  placement.reductions = listReductions(ranges);
  for (Reduction &reduction : placement.reductions)
    if (effort == Effort::Plain)
      reduction.reason = "the plain strategy reduces every value";
    else if (effort == Effort::Full || kernel.byHand)
      reduction.reason = explain(ranges, reduction);
  return PlacedKernel{&arithmetic.program, &kernel, std::move(*choice.network),
                      std::move(placement)};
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
  const Placement &placement = placed.placement;
  std::unique_ptr<Ranges> ranges = llvm::cantFail(Ranges::create(
      arithmetic, *placed.kernel, std::make_shared<Flow>(placed.network), placement.methods));
  for (auto [id, chain, method] : llvm::enumerate(placement.chains, placement.nodeMethods)) {
    ranges->setChain(id, chain);
    llvm::cantFail(ranges->setRoutine(id, method ? std::optional(method->routine) : std::nullopt));
  }
  ranges->settle();
  ranges->commit();
  return ranges;
}

} // namespace bfly
