// Prices each combination of routines, and places the promising ones greedily.

#include "excess/place/Choose.h"

#include "excess/place/Search.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace bfly {
namespace {

using Option = std::optional<RoutineId>;
using Options = std::vector<Option>;

/// With full effort, the methods with the cheapest arithmetic stay in the race if the best beats
/// them by less than this part of its cost. A search may save them that much in reductions.
constexpr int64_t closeRace = 8;

/// How often one call runs each kind of arithmetic, by the companions that it has at hand.
using Census = std::map<std::pair<Node::Kind, CompanionSet>, int64_t>;

struct Layout {
  std::shared_ptr<const LaidOut> laidOut;
  Census census;

  bool has(Node::Kind kind) const {
    return llvm::any_of(census, [&](const auto &entry) { return entry.first.first == kind; });
  }
};

/// The routines of a kind that finishes products, or just none if the kernel needs none.
Options productsFor(const Kernel &kernel, const Prices &prices, RoutineKind kind) {
  if (!kernel.contains(RingExpr::Mul) && !kernel.contains(RingExpr::Inverse))
    return Options(1);
  const std::vector<RoutineId> products = prices.eligible(kind);
  return {products.begin(), products.end()};
}

llvm::Expected<int64_t> factorOf(Option product, Arithmetic &arithmetic) {
  if (!product)
    return 1;
  BFLY_TRY(const Summary *summary, arithmetic.summary(*product, 0));
  return summary->factor();
}

enum class Attempt {
  /// Passes over methods that look too dear on a few of the constants.
  Sampled,
  Exact,
  /// Starts with every value reduced.
  FromPlain,
};

class Chooser {
public:
  explicit Chooser(const PlaceRequest &request)
      : request(request), arithmetic(request.arithmetic), prices(request.prices),
        kernel(request.kernel) {
    for (const auto &laidOut : request.networks) {
      Layout &layout = layouts[laidOut->productFactor] = {laidOut, {}};
      const Network &network = laidOut->network;
      for (auto [id, node] : llvm::enumerate(network.nodes))
        if (node.computes() && !node.isDouble)
          layout.census[{node.kind, companionsAt(network, id)}] += network.runs(id);
    }
  }

  llvm::Expected<std::vector<Finalist>> run() {
    const auto candidates = listCandidates();
    // A sample can mislead, so it never has the last word on whether a kernel compiles.
    for (const Attempt attempt : {Attempt::Sampled, Attempt::Exact, Attempt::FromPlain}) {
      if (request.reducesAll && attempt != Attempt::FromPlain)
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
  std::vector<Finalist> finalists() {
    std::vector<Finalist> chosen;
    if (request.effort == Effort::Full && leaders.size() > 1 &&
        leaders.front().cost < least + least / closeRace)
      chosen.push_back(std::move(leaders.front()));
    chosen.push_back(std::move(leaders.back()));
    return chosen;
  }

  int64_t costOf(const Layout &layout, const Methods &methods) const {
    int64_t cost = 0;
    for (const auto &[key, runs] : layout.census)
      cost += runs * prices.of(methods.of(key.first), key.second);
    return cost;
  }

  /// The routines of a kind, after no routine at all if that will do.
  Options optionsOf(RoutineKind kind, bool needed, bool orPlain = false) const {
    Options options(!needed || orPlain ? 1 : 0);
    if (needed)
      llvm::append_range(options, prices.eligible(kind));
    return options;
  }

  /// Every combination of routines, by the cost of its arithmetic on the first network.
  std::multimap<int64_t, Methods> listCandidates() const {
    const Layout &layout = layouts.at(request.networks[0]->productFactor);
    const Options narrowings = optionsOf(RoutineKind::Narrowing, layout.has(Node::Narrow));
    const Options products = layout.has(Node::Narrow)
                                 ? optionsOf(RoutineKind::Product, layout.has(Node::Mul))
                                 : productsFor(kernel, prices, RoutineKind::Product);
    const Options adders =
        optionsOf(RoutineKind::Adder, layout.has(Node::Add) || layout.has(Node::Accumulate), true);
    const Options subtractors = optionsOf(RoutineKind::Subtractor, layout.has(Node::Sub), true);
    // Another product's factor may call for a multiplier, even if this one's does not.
    const bool scales = layout.has(Node::Scale);
    const Options multipliers = optionsOf(
        RoutineKind::Multiplier, scales || products.size() > 1 || layouts.size() > 1, !scales);

    std::multimap<int64_t, Methods> candidates;
    for (auto product : products)
      for (auto multiplier : multipliers)
        for (auto adder : adders)
          for (auto subtractor : subtractors)
            for (auto narrowing : narrowings) {
              const Methods methods{multiplier, product, adder, subtractor, narrowing};
              candidates.emplace(costOf(layout, methods), methods);
            }
    return candidates;
  }

  llvm::Error consider(Methods methods, Attempt attempt) {
    // A layout is for one factor, which all the kernel's products must leave.
    BFLY_TRY(const int64_t factor,
             factorOf(methods.narrowing ? methods.narrowing : methods.product, arithmetic));
    BFLY_TRY(const int64_t inWords, factorOf(methods.product, arithmetic));
    if (!layouts.contains(factor) || (methods.product && inWords != factor))
      return llvm::Error::success();
    const Layout &layout = layouts.at(factor);
    const std::shared_ptr<const Flow> flow(layout.laidOut, &layout.laidOut->flow);
    // This product's layout need not have the multiplies of the one that it was priced on.
    if (!layout.has(Node::Scale))
      methods.multiplier.reset();
    const int64_t cost = costOf(layout, methods);
    const bool isNew = tried
                           .insert({attempt, methods.multiplier, methods.product, methods.adder,
                                    methods.subtractor, methods.narrowing})
                           .second;
    if (cost >= least || !isNew || (layout.has(Node::Scale) && !methods.multiplier))
      return llvm::Error::success();
    if (attempt == Attempt::Sampled) {
      BFLY_TRY(auto sample, Ranges::create(arithmetic, kernel, flow, methods, Ranges::Sampled));
      if (!sample)
        return llvm::Error::success();
      if (Chains chains(*sample, prices, request.objective);
          !sweepsWithin(*sample, chains, least - cost))
        return llvm::Error::success();
    }

    BFLY_TRY(auto ranges, Ranges::create(arithmetic, kernel, flow, methods));
    if (!ranges)
      return llvm::Error::success();
    Chains chains(*ranges, prices, request.objective);
    if (std::optional<Failure> stuck = attempt == Attempt::FromPlain
                                           ? placePlainly(*ranges, chains)
                                           : placeGreedily(*ranges, chains)) {
      // The methods that got farthest give the likeliest cause.
      if (!failure || stuck->node > failure->node)
        failure = std::move(stuck);
    } else if (const int64_t reductions = chains.total(); cost + reductions < least) {
      least = cost + reductions;
      // Dearer arithmetic seldom spares half the reductions, so an estimate does not count on it.
      worthTrying = request.effort == Effort::Full ? least : cost + reductions / 2;
      if (attempt == Attempt::FromPlain)
        worthTrying = 0;
      leaders.push_back({layout.laidOut, std::move(ranges), least});
    }
    return llvm::Error::success();
  }

  const PlaceRequest &request;
  Arithmetic &arithmetic;
  const Prices &prices;
  const Kernel &kernel;
  /// By the factor of their products.
  std::map<int64_t, Layout> layouts;
  std::set<std::tuple<Attempt, Option, Option, Option, Option, Option>> tried;

  /// Each was the best when it was tried.
  std::vector<Finalist> leaders;
  /// The cost of the last leader, and the cost of arithmetic from which no candidate is tried.
  int64_t least = INT64_MAX;
  int64_t worthTrying = INT64_MAX;
  std::optional<Failure> failure;
};

} // namespace

llvm::Expected<std::vector<int64_t>> productFactors(Arithmetic &arithmetic, const Prices &prices,
                                                    const Kernel &kernel, RoutineKind kind) {
  Options products = productsFor(kernel, prices, kind);
  if (products.empty())
    return errorAt(kernel.loc, "cannot compile '" + kernel.name + "': no product is in use",
                   "define one that applies to this q");
  std::iter_swap(products.begin(), llvm::min_element(products, [&](Option a, Option b) {
                   return prices.of(a) < prices.of(b);
                 }));
  std::vector<int64_t> factors;
  for (const Option product : products) {
    BFLY_TRY(const int64_t factor, factorOf(product, arithmetic));
    if (!llvm::is_contained(factors, factor))
      factors.push_back(factor);
  }
  return factors;
}

llvm::Expected<std::vector<Finalist>> chooseMethods(const PlaceRequest &request) {
  return Chooser(request).run();
}

} // namespace bfly
