// For each promising route and each of its phases, changes one choice at a time, and keeps each
// change that helps. `score` is the whole of one trial.

#include "plan/Search.h"

#include "codegen/schedule/Schedule.h"
#include "codegen/select/Select.h"
#include "plan/Knobs.h"

#include "llvm/ADT/STLExtras.h"

using llvm::Expected;

namespace bfly {
namespace {

/// A route is laid out only if its guess is within this factor of the best.
constexpr double guessMargin = 1.2;
/// Double words trade multiplies for shuffles, which helps some processors and hurts others. They
/// are taken only where the mean gain is clear. A lone product between transforms gains least, and
/// there one schedule may differ from the next by more than the gain.
double marginForDoubleWords(const Kernel &kernel) {
  unsigned products = 0;
  kernel.forEachExpr([&](const RingExpr &expr) { products += expr.kind == RingExpr::Mul; });
  return products == 1 && kernel.contains(RingExpr::Apply) ? 1.05 : 1.02;
}

/// The search of one phase stops trying once it has analysed this many words, which takes about a
/// second.
constexpr int64_t searchBudget = 700'000;
/// Straight code with more nodes is far too long to stay decoded, and would be slow to compile.
constexpr size_t maxStraightNodes = 2000;
/// A route with more phases takes the first choices that work for each, to save compile time.
constexpr unsigned mostPhasesSearched = 6;

/// When every candidate fails, the error of the first is the one to show.
class FirstError {
public:
  ~FirstError() { llvm::consumeError(take()); }

  void note(llvm::Error error) {
    if (first)
      llvm::consumeError(std::move(error));
    else
      first = std::move(error);
  }
  llvm::Error take() { return std::move(first); }

private:
  llvm::Error first = llvm::Error::success();
};

struct Score {
  /// Cycles, or where size is the goal, instructions.
  double value = 0;
  /// How many words were analysed for it.
  int64_t work = 0;
};

size_t sizeOf(const Code &code) {
  size_t instructions = 0;
  for (const Loop &loop : code.loops)
    instructions += loop.body.size();
  return instructions;
}

int64_t wordsIn(const Network &network) {
  int64_t words = 0;
  for (auto [id, node] : llvm::enumerate(network.nodes))
    words += network.passes[node.pass].uniform ? 1 : network.wordsPerRound(id);
  return words;
}

/// Lays out, places, selects and times one of so many phases, each as quickly as can be.
Expected<Score> score(Stages &stages, const Choices &choices, unsigned phases) {
  const PlanOptions &options = stages.options;
  BFLY_TRY(const Networks networks, stages.layOut(choices));
  BFLY_TRY(const Placed placed, stages.place(networks, choices, Effort::Estimate));
  const Code code = selectInstructions(placed.kernel, *options.target);
  return Score{options.goal == PlanOptions::Size ? static_cast<double>(sizeOf(code))
                                                 : estimateCycles(code, *options.cpu, phases),
               wordsIn(*placed.kernel.network)};
}

bool isTooLong(Stages &stages, const Choices &choices) {
  if (choices.block != 0)
    return false;
  const std::optional<Networks> networks = llvm::expectedToOptional(stages.layOut(choices));
  return networks && networks->front()->network.nodes.size() > maxStraightNodes;
}

using Ranking = std::multimap<double, Choices>;

/// Returns all the choices that could be placed.
Expected<Ranking> searchPhase(Stages &stages, const Choices &first, unsigned phases) {
  Ranking tried;
  FirstError failure;
  int64_t budget = searchBudget, lastWork = 0;
  // The search goes on from the fastest so far, before any margin.
  Choices leader = first;
  double least = std::numeric_limits<double>::infinity();
  auto attempt = [&](const Choices &choices) {
    Expected<Score> result = score(stages, choices, phases);
    if (!result)
      return failure.note(result.takeError());
    tried.emplace(result->value *
                      (choices.doubles != 0 ? marginForDoubleWords(stages.phase.kernel) : 1),
                  choices);
    if (result->value < least)
      std::tie(leader, least) = std::tie(choices, result->value);
    lastWork = result->work;
    budget -= lastWork;
    stages.keepOnly(tried.begin()->second);
  };

  attempt(first);
  for (const Knob &knob : knobsFor(stages.phase.kernel, stages.modulus(), *stages.options.target,
                                   stages.options.goal == PlanOptions::Size)) {
    Choices choices = leader;
    choices.*knob.field = knob.value;
    choices = stages.feasible(choices);
    if (choices == first || llvm::is_contained(llvm::make_second_range(tried), choices))
      continue;
    // Double words have a budget of their own, so that they take no turn from another choice.
    if (knob.field == &Choices::doubles && knob.value != 0)
      budget += lastWork;
    if (tried.empty() ||
        (budget >= lastWork && phases <= mostPhasesSearched && !isTooLong(stages, choices)))
      attempt(choices);
  }
  if (tried.empty())
    return failure.take();
  return tried;
}

/// Adds the route with the best choices for every phase, and then with each other for one phase.
llvm::Error searchRoute(Strategy best, std::multimap<double, Strategy> &ranked) {
  std::vector<Ranking> tried;
  double total = 0;
  for (auto [stages, choices] : llvm::zip(best.route->stages, best.choices)) {
    BFLY_TRY(tried.emplace_back(), searchPhase(stages, choices, best.choices.size()));
    total += tried.back().begin()->first;
    choices = tried.back().begin()->second;
  }
  ranked.emplace(total, best);
  for (auto [phase, ranking] : llvm::enumerate(tried))
    for (const auto &[value, choices] : llvm::drop_begin(ranking))
      ranked.emplace(total - ranking.begin()->first + value, best)->second.choices[phase] = choices;
  return llvm::Error::success();
}

llvm::Error checkPlaceable(const Strategy &strategy) {
  for (auto [stages, choices] : llvm::zip(strategy.route->stages, strategy.choices)) {
    BFLY_TRY(const Networks networks, stages.layOut(choices));
    BFLY_CHECK(stages.place(networks, choices, Effort::Estimate).takeError());
  }
  return llvm::Error::success();
}

/// With one word at a time there is nothing to time, so the first route that works is taken.
Expected<std::vector<Strategy>> firstPlaceable(llvm::ArrayRef<Strategy> strategies) {
  FirstError failure;
  for (const Strategy &strategy : strategies) {
    llvm::Error error = checkPlaceable(strategy);
    if (!error)
      return std::vector{strategy};
    failure.note(std::move(error));
  }
  return failure.take();
}

} // namespace

Expected<std::vector<Strategy>> rankStrategies(const Kernel &kernel, Moduli &moduli,
                                               const PlanOptions &options) {
  BFLY_TRY(std::vector<Strategy> starts, firstStrategies(kernel, moduli, options));
  if (options.perCoefficient && starts.size() > 1)
    return firstPlaceable(starts);
  if (options.perCoefficient || options.quick)
    return starts;

  std::multimap<double, Strategy> ranked;
  FirstError failure;
  double bound = std::numeric_limits<double>::infinity();
  for (const Strategy &start : starts) {
    if (start.route->guess > bound)
      break;
    if (llvm::Error error = searchRoute(start, ranked))
      failure.note(std::move(error));
    else
      bound = std::min(bound, guessMargin * start.route->guess);
  }
  if (ranked.empty())
    return failure.take();
  auto strategies = llvm::make_second_range(ranked);
  return std::vector(strategies.begin(), strategies.end());
}

Expected<std::vector<Strategy>> lastResorts(const Kernel &kernel, Moduli &moduli,
                                            const PlanOptions &options) {
  BFLY_TRY(std::vector<Strategy> strategies, firstStrategies(kernel, moduli, options));
  for (size_t route = 0, routes = strategies.size(); route < routes && !kernel.byHand; ++route) {
    Strategy plain = strategies[route];
    for (Choices &choices : plain.choices)
      choices.plain = 1;
    strategies.push_back(std::move(plain));
  }
  return strategies;
}

} // namespace bfly
