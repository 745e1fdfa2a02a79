#include "excess/Choose.h"

#include "excess/Search.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace bfly {
namespace {

using Option = std::optional<RoutineId>;
using Options = std::vector<Option>;

/// The network for one factor of the product routine.
struct Layout {
  std::shared_ptr<Network> network;
  std::shared_ptr<const Flow> flow;
  /// For each kind of node, how many a call executes.
  std::array<int64_t, Node::Accumulate + 1> counts{};
};

enum class Attempt {
  /// Passes over methods that look too dear on a few of the constants.
  Sampled,
  Exact,
  /// Starts with every value reduced.
  FromPlain,
};

class Chooser {
public:
  Chooser(Arithmetic &arithmetic, const Kernel &kernel, LayoutFunction layOut, Objective objective,
          Effort effort)
      : arithmetic(arithmetic), kernel(kernel), layOut(layOut), objective(objective),
        effort(effort) {}

  llvm::Expected<std::vector<Choice>> run() {
    BFLY_TRY(auto candidates, listCandidates());
    // A sample can mislead, so it never has the last word on whether a kernel compiles.
    for (const Attempt attempt : {Attempt::Sampled, Attempt::Exact, Attempt::FromPlain}) {
      if (effort == Effort::Plain && attempt != Attempt::FromPlain)
        continue;
      for (const auto &[cost, methods] : candidates) {
        if (cost >= worthTrying)
          break;
        BFLY_CHECK(consider(methods, attempt));
      }
      if (!leaders.empty())
        return finalists();
    }
    return errorAt(kernel.loc,
                   "cannot compile '" + kernel.name + "': " +
                       (failure ? "with the reducers in use, " + failure->reason
                                : "no multiplier in use takes all its constants"),
                   arithmetic.program.choosesMethods
                       ? "name more routines in 'use', or remove it"
                       : "leave the reductions to the compiler, or widen the ranges that your own "
                         "routines take");
  }

private:
  /// The first leader has the cheapest arithmetic and the most reductions, of which a search may
  /// save a good part.
  std::vector<Choice> finalists() {
    std::vector<Choice> chosen;
    if (effort == Effort::Full && leaders.size() > 1 && leaders.front().cost < least + least / 8)
      chosen.push_back(std::move(leaders.front()));
    chosen.push_back(std::move(leaders.back()));
    return chosen;
  }

  llvm::Expected<Layout *> layoutFor(std::optional<RoutineId> product) {
    int64_t factor = 1;
    if (product) {
      BFLY_TRY(const BinaryFunction *function, arithmetic.binary(*product));
      factor = function->factor();
    }
    auto [entry, isNew] = layouts.try_emplace(factor);
    Layout &layout = entry->second;
    if (isNew) {
      layout.network = std::make_shared<Network>(layOut(factor));
      layout.flow = std::make_shared<Flow>(*layout.network);
      for (auto [id, node] : llvm::enumerate(layout.network->nodes))
        layout.counts[node.kind] += layout.network->words(id) / layout.network->lanes;
    }
    return &layout;
  }

  int64_t costOf(const Layout &layout, const Methods &methods) const {
    int64_t cost = 0;
    for (Node::Kind kind : {Node::Add, Node::Sub, Node::Scale, Node::Mul, Node::Accumulate})
      cost += layout.counts[kind] * arithmetic.cost(methods.of(kind));
    return cost;
  }

  /// The routines of a kind, after no routine at all if that will do.
  Options optionsOf(RoutineKind kind, bool needed, bool orPlain = false) const {
    Options options(!needed || orPlain ? 1 : 0);
    if (needed)
      llvm::append_range(options, arithmetic.eligible(kind));
    return options;
  }

  /// Every combination of routines, by the cost of its arithmetic. Laying out is slow, so all are
  /// priced on the layout for the cheapest product.
  llvm::Expected<std::multimap<int64_t, Methods>> listCandidates() {
    std::multimap<int64_t, Methods> candidates;
    const Options products = optionsOf(
        RoutineKind::Product, kernel.contains(RingExpr::Mul) || kernel.contains(RingExpr::Inverse));
    if (products.empty())
      return errorAt(kernel.loc, "cannot compile '" + kernel.name + "': no product is in use",
                     "define one that applies to this q");
    BFLY_TRY(const Layout *layout, layoutFor(*llvm::min_element(products, [&](auto a, auto b) {
               return arithmetic.cost(a) < arithmetic.cost(b);
             })));
    const auto &counts = layout->counts;
    const Options adders =
        optionsOf(RoutineKind::Adder, counts[Node::Add] + counts[Node::Accumulate] > 0, true);
    const Options subtractors = optionsOf(RoutineKind::Subtractor, counts[Node::Sub] > 0, true);
    // Another product's factor may call for a multiplier, even if this one's does not.
    const Options multipliers =
        optionsOf(RoutineKind::Multiplier, counts[Node::Scale] > 0 || products.size() > 1,
                  counts[Node::Scale] == 0);
    for (auto product : products)
      for (auto multiplier : multipliers)
        for (auto adder : adders)
          for (auto subtractor : subtractors) {
            const Methods methods{multiplier, product, adder, subtractor};
            candidates.emplace(costOf(*layout, methods), methods);
          }
    return candidates;
  }

  llvm::Error consider(Methods methods, Attempt attempt) {
    BFLY_TRY(Layout * layout, layoutFor(methods.product));
    // This product's layout need not have the multiplies of the one that it was priced on.
    if (layout->counts[Node::Scale] == 0)
      methods.multiplier.reset();
    const int64_t cost = costOf(*layout, methods);
    const bool isNew = tried
                           .insert({attempt, methods.multiplier, methods.product, methods.adder,
                                    methods.subtractor})
                           .second;
    if (cost >= least || !isNew || (layout->counts[Node::Scale] > 0 && !methods.multiplier))
      return llvm::Error::success();
    if (attempt == Attempt::Sampled) {
      BFLY_TRY(auto sample,
               Ranges::create(arithmetic, kernel, layout->flow, methods, Ranges::Sampled));
      if (!sample)
        return llvm::Error::success();
      if (Chains chains(*sample, objective); !sweepsWithin(*sample, chains, least - cost))
        return llvm::Error::success();
    }

    BFLY_TRY(auto ranges, Ranges::create(arithmetic, kernel, layout->flow, methods));
    if (!ranges)
      return llvm::Error::success();
    Chains chains(*ranges, objective);
    if (std::optional<Failure> stuck = attempt == Attempt::FromPlain
                                           ? placePlainly(*ranges, chains)
                                           : placeGreedily(*ranges, chains)) {
      // The methods that got farthest give the likeliest cause.
      if (!failure || stuck->node > failure->node)
        failure = std::move(stuck);
    } else if (const int64_t reductions = chains.total(); cost + reductions < least) {
      least = cost + reductions;
      // Dearer arithmetic seldom spares half the reductions, so an estimate does not count on it.
      worthTrying = effort == Effort::Full ? least : cost + reductions / 2;
      if (attempt == Attempt::FromPlain)
        worthTrying = 0;
      leaders.push_back({layout->network, std::move(ranges), least});
    }
    return llvm::Error::success();
  }

  Arithmetic &arithmetic;
  const Kernel &kernel;
  LayoutFunction layOut;
  Objective objective;
  Effort effort;
  std::map<int64_t, Layout> layouts;
  std::set<std::tuple<Attempt, Option, Option, Option, Option>> tried;

  /// Each was the best when it was tried.
  std::vector<Choice> leaders;
  int64_t least = INT64_MAX;
  int64_t worthTrying = INT64_MAX;
  std::optional<Failure> failure;
};

} // namespace

llvm::Expected<std::vector<Choice>> chooseMethods(Arithmetic &arithmetic, const Kernel &kernel,
                                                  LayoutFunction layOut, Objective objective,
                                                  Effort effort) {
  return Chooser(arithmetic, kernel, layOut, objective, effort).run();
}

} // namespace bfly
