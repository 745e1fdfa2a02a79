#include "plan/Planner.h"

#include "emit/Lower.h"
#include "excess/Place.h"
#include "plan/Routes.h"
#include "plan/Tactics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::Expected;

namespace bfly {
namespace {

/// A route is laid out only if its guess is within this factor of the best.
constexpr double guessMargin = 1.2;
/// The search of one leg stops trying once it has analysed this many words.
constexpr int64_t searchBudget = 700'000;

/// Lays out and places one leg of a route, under any tactic.
class LegPlacer {
public:
  LegPlacer(const Route::Leg &leg, Moduli &moduli, const PlanOptions &options,
            std::deque<Kernel> &kept)
      : leg(leg), modulus(moduli[leg.modulus]), options(options), kept(kept) {}

  Expected<PlacedKernel> place(const Tactic &tactic, Effort effort) {
    auto &[kernel, lanes] = variants[{tactic.twistForward, tactic.twistInverse}];
    if (!kernel) {
      kernel = &kept.emplace_back(withTwists(leg.kernel, tactic, modulus));
      lanes.emplace(modulus.program, *kernel, modulus.shuffles(options.target),
                    modulus.shuffles(options.ordersFrom()));
    }
    const LanePlan &plan = *lanes;
    auto layOut = [&](int64_t productFactor) {
      LayoutOptions layout = tactic.layoutOptions();
      layout.productFactor = productFactor;
      return plan.layOut(layout);
    };
    return placeKernel(modulus.arithmetic, *kernel, layOut,
                       options.target ? Objective::Instructions : Objective::Count, effort);
  }

  /// Changes one choice at a time, and keeps each change that helps. Returns all that it tried,
  /// by their scores.
  Expected<std::multimap<double, Tactic>> search(unsigned phases) {
    int64_t budget = searchBudget;
    const bool forSize = options.goal == PlanOptions::Size;
    std::multimap<double, Tactic> tried;
    int64_t words = 0;
    auto attempt = [&](const Tactic &tactic) -> llvm::Error {
      BFLY_TRY(PlacedKernel placed, place(tactic, Effort::Estimate));
      tried.emplace(forSize ? sizeOf(placed)
                            : estimateCycles(placed, *options.target, *options.cpu, phases),
                    tactic);
      words = 0;
      for (NodeId id = 0; id < placed.network.nodes.size(); ++id)
        words += placed.network.passes[placed.network.nodes[id].pass].uniform
                     ? 1
                     : placed.network.words(id);
      budget -= words;
      return llvm::Error::success();
    };
    BFLY_CHECK(attempt(firstTactic(options.target, forSize)));
    for (const Knob &knob : knobsFor(leg.kernel, modulus.program, *options.target, forSize)) {
      Tactic tactic = tried.begin()->second;
      tactic.*knob.field = knob.value;
      // A tactic that the routines cannot place is only one candidate less.
      if (budget >= words)
        llvm::consumeError(attempt(tactic));
    }
    return tried;
  }

private:
  static double sizeOf(const PlacedKernel &placed) {
    size_t instructions = 0;
    for (const Loop &loop : lower(placed, {}).loops)
      instructions += loop.body.size();
    return static_cast<double>(instructions);
  }

  const Route::Leg &leg;
  Modulus &modulus;
  const PlanOptions &options;
  std::deque<Kernel> &kept;
  std::map<std::pair<unsigned, unsigned>, std::pair<const Kernel *, std::optional<LanePlan>>>
      variants;
};

/// A route, and a tactic for each of its legs.
struct Strategy {
  size_t route = 0;
  std::vector<Tactic> tactics;
};

class KernelPlanner {
public:
  KernelPlanner(const Kernel &kernel, Moduli &moduli, const PlanOptions &options,
                std::deque<Kernel> &kept)
      : kernel(kernel), moduli(moduli), options(options), kept(kept) {}

  Strategy first(size_t route) const {
    return {route,
            {routes[route].legs.size(),
             firstTactic(options.target, options.goal == PlanOptions::Size)}};
  }

  /// For each route, its best tactics, and then each other tactic that was tried for one leg.
  Expected<std::vector<Strategy>> rank() {
    BFLY_TRY(routes, findRoutes(kernel, moduli, lanes()));
    if (!options.target || options.quick)
      return std::vector{first(0)};
    std::multimap<double, Strategy> ranked;
    for (size_t route = 0;
         route < routes.size() && routes[route].guess <= guessMargin * routes[0].guess; ++route) {
      const size_t legs = routes[route].legs.size();
      std::vector<std::multimap<double, Tactic>> tried;
      Strategy best{route, {}};
      double total = 0;
      for (size_t leg = 0; leg < legs; ++leg) {
        BFLY_TRY(tried.emplace_back(), placer(route, leg).search(legs));
        total += tried.back().begin()->first;
        best.tactics.push_back(tried.back().begin()->second);
      }
      ranked.emplace(total, best);
      for (size_t leg = 0; leg < legs; ++leg)
        for (const auto &[score, tactic] : llvm::drop_begin(tried[leg]))
          ranked.emplace(total - tried[leg].begin()->first + score, best)->second.tactics[leg] =
              tactic;
    }
    auto strategies = llvm::make_second_range(ranked);
    return std::vector(strategies.begin(), strategies.end());
  }

  Expected<Plan> follow(const Strategy &strategy) {
    const Route &route = routes[strategy.route];
    ShufflePlanner &orders = moduli.own().shuffles(options.ordersFrom());
    Plan plan{&kernel, route.buffers, {orders.orderFor(kernel.result)}, {}, spell(strategy)};
    for (const Argument &argument : kernel.arguments)
      plan.orders.push_back(orders.orderFor(argument.type));
    for (auto [leg, tactic] : llvm::enumerate(strategy.tactics)) {
      BFLY_TRY(PlacedKernel placed,
               placer(strategy.route, leg)
                   .place(tactic, options.quick ? Effort::Estimate : Effort::Full));
      plan.phases.push_back({std::move(placed), route.legs[leg].buffers});
    }
    return plan;
  }

  std::string spell(const Strategy &strategy) const {
    std::string text = routes[strategy.route].name;
    for (const Tactic &tactic : strategy.tactics)
      if (tactic != Tactic())
        text += "/" + toString(tactic);
    return text;
  }

  /// One tactic stands for all the legs that follow it.
  Expected<Strategy> parse(llvm::StringRef text) {
    const auto parts = llvm::to_vector(llvm::split(text, '/'));
    std::optional<Route> route = findRoute(kernel, moduli, lanes(), parts[0]);
    if (!route)
      return refuse(text);
    routes = {std::move(*route)};
    Strategy strategy = first(0);
    for (auto [leg, part] : llvm::enumerate(llvm::drop_begin(parts))) {
      const std::optional<Tactic> tactic = parseTactic(part);
      if (!tactic || leg == strategy.tactics.size())
        return refuse(text);
      std::fill(strategy.tactics.begin() + leg, strategy.tactics.end(), *tactic);
    }
    return strategy;
  }

private:
  llvm::Error refuse(llvm::StringRef text) {
    BFLY_TRY(routes, findRoutes(kernel, moduli, lanes()));
    std::vector<std::string> examples;
    examples.reserve(routes.size());
    for (size_t route = 0; route < routes.size(); ++route)
      examples.push_back(spell({route, {first(route).tactics[0]}}));
    return errorAt(kernel.loc, "'" + text + "' is not a strategy for '" + kernel.name + "'",
                   "start from " + llvm::join(examples, " or "));
  }

  unsigned lanes() const { return options.target ? options.target->lanes(moduli.program.word) : 1; }

  LegPlacer &placer(size_t route, size_t leg) {
    return placers.try_emplace({route, leg}, routes[route].legs[leg], moduli, options, kept)
        .first->second;
  }

  const Kernel &kernel;
  Moduli &moduli;
  const PlanOptions &options;
  std::deque<Kernel> &kept;
  std::vector<Route> routes;
  std::map<std::pair<size_t, size_t>, LegPlacer> placers;
};

} // namespace

struct Planner::Store {
  Moduli moduli;
  /// The kernels of phases.
  std::deque<Kernel> kernels;
};

Planner::Planner(const syntax::File &prelude, Arithmetic &arithmetic)
    : store(new Store{{prelude, arithmetic}, {}}) {}
Planner::~Planner() = default;

Expected<Plan> Planner::plan(const Kernel &kernel, const PlanOptions &options,
                             llvm::StringRef strategy) {
  KernelPlanner planner(kernel, store->moduli, options, store->kernels);
  if (!strategy.empty() && options.target) {
    BFLY_TRY(Strategy given, planner.parse(strategy));
    return planner.follow(given);
  }
  BFLY_TRY(std::vector<Strategy> ranked, planner.rank());
  return planner.follow(ranked[0]);
}

Expected<std::vector<std::string>> Planner::rank(const Kernel &kernel, const PlanOptions &options) {
  KernelPlanner planner(kernel, store->moduli, options, store->kernels);
  BFLY_TRY(std::vector<Strategy> ranked, planner.rank());
  std::vector<std::string> names;
  names.reserve(ranked.size());
  for (const Strategy &strategy : ranked)
    names.push_back(planner.spell(strategy));
  return names;
}

Arithmetic &Planner::arithmeticOf(const PlacedKernel &phase) {
  return store->moduli[phase.program->ring.q].arithmetic;
}

} // namespace bfly
