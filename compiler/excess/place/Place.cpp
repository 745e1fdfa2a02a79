// The steps of placement in order: choose routines, improve, substitute, prune, and bound the cost.

#include "excess/place/Place.h"

#include "excess/place/Choose.h"
#include "excess/place/Optimality.h"
#include "excess/place/Search.h"
#include "excess/place/Substitute.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

bool isByHand(const Ranges &ranges) {
  return ranges.kernel.byHand || llvm::any_of(ranges.network.nodes, [](const Node &node) {
           return node.written.has_value();
         });
}

int64_t arithmeticCost(const Ranges &ranges, const Prices &prices) {
  int64_t cost = 0;
  for (auto [id, node] : llvm::enumerate(ranges.network.nodes))
    if (node.computes())
      cost += prices.of(ranges.network, id, ranges.routine(id));
  return cost;
}

/// Takes a greedy placement to the cheapest that the effort finds.
llvm::Error refine(Finalist &finalist, const PlaceRequest &request) {
  Ranges &ranges = *finalist.ranges;
  Chains chains(ranges, request.prices, request.objective);
  if (request.effort == Effort::Full)
    improve(ranges, chains);
  // A count of reductions, or an audit of them, is about one method throughout.
  if (request.objective == Objective::Instructions && !isByHand(ranges))
    BFLY_CHECK(substituteMethods(ranges, chains, request.effort));
  prune(ranges, chains);
  if (request.effort == Effort::Full)
    restartFromEachSite(ranges, chains);
  finalist.cost = arithmeticCost(ranges, request.prices) + chains.total();
  return llvm::Error::success();
}

/// Sets the cost, its lower bound and the quality. It may find a cheaper placement on the way.
void judge(Placement &placement, Ranges &ranges, const PlaceRequest &request) {
  Chains chains(ranges, request.prices, request.objective);
  const bool isBounded = request.effort == Effort::Full && !request.reducesAll;
  const int64_t bound = isBounded ? boundCost(ranges, chains, request.patience) : 0;
  placement.cost = chains.total() / chains.unit();
  placement.lowerBound = bound / chains.unit();
  placement.quality = request.reducesAll        ? Placement::Plain
                      : isByHand(ranges)        ? Placement::ByHand
                      : bound == chains.total() ? Placement::Optimal
                                                : Placement::Irredundant;
}

std::vector<Reduction> listReductions(const Ranges &ranges) {
  std::vector<Reduction> reductions;
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    const Chain &chain = ranges.chain(id);
    for (unsigned link = 0; link < chain.size(); ++link) {
      Reduction &reduction = reductions.emplace_back();
      reduction.node = id;
      reduction.link = link;
      reduction.reducer = chain[link];
      reduction.before = ranges.hullBefore(id, link);
      reduction.after = ranges.hullBefore(id, link + 1);
    }
  }
  // Like reductions stand together, so that a report can name them by a run of ids.
  auto place = [&](const Reduction &r) {
    const Node &node = ranges.network.nodes[r.node];
    return std::tuple(node.stage, !node.written,
                      static_cast<int>(r.link - ranges.chain(r.node).size()), r.reducer, r.node);
  };
  llvm::sort(reductions, [&](auto &a, auto &b) { return place(a) < place(b); });
  return reductions;
}

} // namespace

llvm::Expected<Placed> placeKernel(const PlaceRequest &request) {
  for (const Node &node : request.networks[0]->network.nodes)
    if (node.written)
      BFLY_CHECK(request.prices.requireCover(*node.written));

  BFLY_TRY(auto finalists, chooseMethods(request));
  Finalist winner;
  for (Finalist &finalist : finalists) {
    if (!request.reducesAll)
      BFLY_CHECK(refine(finalist, request));
    if (!winner.ranges || finalist.cost < winner.cost)
      winner = std::move(finalist);
  }

  Ranges &ranges = *winner.ranges;
  Placement placement;
  judge(placement, ranges, request);
  placement.methods = ranges.methods;
  placement.chains = ranges.allChains();
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    placement.nodeMethods.push_back(ranges.method(id));
    placement.ranges.push_back(ranges.hullBefore(id));
  }
  placement.reductions = listReductions(ranges);
  return Placed{{&ranges.program,
                 &request.kernel,
                 {winner.laidOut, &winner.laidOut->network},
                 std::move(placement)},
                std::move(winner.ranges)};
}

} // namespace bfly
