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
constexpr size_t maxStraightNodes = 2000;
/// A route with more legs takes the first tactic that works for each, to save compile time.
constexpr unsigned mostLegsSearched = 6;

/// When every choice fails, the error of the first is the one to show.
class FirstError {
public:
  FirstError() = default;
  FirstError(const FirstError &) = delete;
  ~FirstError() { llvm::consumeError(take()); }

  /// Returns whether it is an error.
  bool note(llvm::Error error) {
    if (!error)
      return false;
    if (first)
      llvm::consumeError(std::move(error));
    else
      first = std::move(error);
    return true;
  }
  llvm::Error take() { return std::move(first); }

private:
  llvm::Error first = llvm::Error::success();
};

/// Lays out and places one leg of a route, under any tactic.
class LegPlacer {
public:
  LegPlacer(const Route::Leg &leg, Moduli &moduli, const PlanOptions &options,
            std::deque<Kernel> &kept)
      : leg(leg), modulus(moduli[leg.modulus]), options(options), kept(kept) {}

  Expected<PlacedKernel> place(const Tactic &tactic, Effort effort) {
    auto &[kernel, lanes] = variants[{tactic.twistForward, tactic.twistInverse, tactic.plain}];
    if (!kernel) {
      kernel = &kept.emplace_back(adapt(leg.kernel, tactic, modulus));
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
                       options.target ? Objective::Instructions : Objective::Count,
                       tactic.plain ? Effort::Plain : effort);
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
      // Straight code that is far too long to stay decoded would also take long to compile.
      if (!tried.empty() && tactic.block == 0 && placed.network.nodes.size() > maxStraightNodes)
        return llvm::Error::success();
      tried.emplace(forSize ? sizeOf(placed)
                            : estimateCycles(placed, *options.target, *options.cpu, phases),
                    tactic);
      words = 0;
      for (NodeId id = 0; id < placed.network.nodes.size(); ++id)
        words += placed.network.passes[placed.network.nodes[id].pass].uniform
                     ? 1
                     : placed.network.wordsPerRound(id);
      budget -= words;
      return llvm::Error::success();
    };
    const Tactic first = firstTactic(options.target, forSize);
    FirstError failure;
    failure.note(attempt(first));
    for (const Knob &knob : knobsFor(leg.kernel, modulus.program, *options.target, forSize)) {
      Tactic tactic = tried.empty() ? first : tried.begin()->second;
      tactic.*knob.field = knob.value;
      // A tactic that the routines cannot place is only one candidate less.
      if (tried.empty() || (budget >= words && phases <= mostLegsSearched))
        failure.note(attempt(tactic));
    }
    if (tried.empty())
      return failure.take();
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
  std::map<std::array<unsigned, 3>, std::pair<const Kernel *, std::optional<LanePlan>>> variants;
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
      return firstOfEach();
    std::multimap<double, Strategy> ranked;
    FirstError failure;
    double bound = std::numeric_limits<double>::infinity();
    for (size_t route = 0; route < routes.size() && routes[route].guess <= bound; ++route)
      if (!failure.note(rankTactics(route, ranked)))
        bound = std::min(bound, guessMargin * routes[route].guess);
    if (ranked.empty())
      return failure.take();
    auto strategies = llvm::make_second_range(ranked);
    return std::vector(strategies.begin(), strategies.end());
  }

  /// What to try when the best strategy is not proved: each route, and then each with plain code.
  Expected<std::vector<Strategy>> lastResorts() {
    BFLY_TRY(routes, findRoutes(kernel, moduli, lanes()));
    std::vector<Strategy> strategies = firstOfEach();
    for (size_t route = 0; route < routes.size() && !kernel.byHand; ++route)
      for (Tactic &tactic : strategies.emplace_back(first(route)).tactics)
        tactic.plain = 1;
    return strategies;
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

  std::vector<std::string> spell(llvm::ArrayRef<Strategy> strategies) const {
    std::vector<std::string> names;
    for (const Strategy &strategy : strategies)
      names.push_back(spell(strategy));
    return names;
  }

private:
  std::vector<Strategy> firstOfEach() const {
    std::vector<Strategy> strategies;
    strategies.reserve(routes.size());
    for (size_t route = 0; route < routes.size(); ++route)
      strategies.push_back(first(route));
    return strategies;
  }

  llvm::Error rankTactics(size_t route, std::multimap<double, Strategy> &ranked) {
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
    return llvm::Error::success();
  }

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
  FirstError failure;
  for (const Strategy &candidate : ranked) {
    Expected<Plan> plan = planner.follow(candidate);
    if (plan)
      return plan;
    failure.note(plan.takeError());
  }
  return failure.take();
}

Expected<std::vector<std::string>> Planner::rank(const Kernel &kernel, const PlanOptions &options) {
  KernelPlanner planner(kernel, store->moduli, options, store->kernels);
  BFLY_TRY(std::vector<Strategy> ranked, planner.rank());
  return planner.spell(ranked);
}

Expected<std::vector<std::string>> Planner::lastResorts(const Kernel &kernel,
                                                        const PlanOptions &options) {
  KernelPlanner planner(kernel, store->moduli, options, store->kernels);
  BFLY_TRY(std::vector<Strategy> strategies, planner.lastResorts());
  return planner.spell(strategies);
}

Arithmetic &Planner::arithmeticOf(const PlacedKernel &phase) {
  return store->moduli[phase.program->ring.q].arithmetic;
}

} // namespace bfly
