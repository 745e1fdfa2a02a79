// Makes strategies from routes, and reads and writes their spelling.

#include "plan/Strategy.h"

#include "llvm/ADT/StringExtras.h"

namespace bfly {
namespace {

Rates ratesFor(const Moduli &moduli, const PlanOptions &options) {
  return {*options.target, moduli.program.word, options.perCoefficient};
}

Strategy startWith(Route route, Moduli &moduli, const PlanOptions &options) {
  const Choices first = options.perCoefficient
                            ? Choices()
                            : firstChoices(*options.target, options.goal == PlanOptions::Size);
  std::vector<Choices> choices(route.phases.size(), first);
  return {std::make_shared<StagedRoute>(std::move(route), moduli, options), std::move(choices)};
}

llvm::Error refuse(llvm::StringRef text, const Kernel &kernel, Moduli &moduli,
                   const PlanOptions &options) {
  BFLY_TRY(std::vector<Strategy> strategies, firstStrategies(kernel, moduli, options));
  std::vector<std::string> examples;
  examples.reserve(strategies.size());
  for (const Strategy &strategy : strategies)
    examples.push_back(toString(Strategy{strategy.route, {strategy.choices[0]}}));
  return errorAt(kernel.loc, "'" + text + "' is not a strategy for '" + kernel.name + "'",
                 "start from " + llvm::join(examples, " or "));
}

} // namespace

StagedRoute::StagedRoute(Route route, Moduli &moduli, const PlanOptions &options)
    : Route(std::move(route)) {
  for (const Route::Phase &phase : phases)
    stages.emplace_back(phase, moduli, options);
}

llvm::Expected<std::vector<Strategy>> firstStrategies(const Kernel &kernel, Moduli &moduli,
                                                      const PlanOptions &options) {
  BFLY_TRY(std::vector<Route> routes, findRoutes(kernel, moduli, ratesFor(moduli, options)));
  std::vector<Strategy> strategies;
  strategies.reserve(routes.size());
  for (Route &route : routes)
    strategies.push_back(startWith(std::move(route), moduli, options));
  return strategies;
}

std::string toString(const Strategy &strategy) {
  std::string text = strategy.route->name;
  for (const Choices &choices : strategy.choices)
    if (choices != Choices())
      text += "/" + toString(choices);
  return text;
}

llvm::Expected<Strategy> parseStrategy(llvm::StringRef text, const Kernel &kernel, Moduli &moduli,
                                       const PlanOptions &options) {
  const auto parts = llvm::to_vector(llvm::split(text, '/'));
  std::optional<Route> route = findRoute(kernel, moduli, ratesFor(moduli, options), parts[0]);
  if (!route)
    return refuse(text, kernel, moduli, options);
  Strategy strategy = startWith(std::move(*route), moduli, options);
  for (auto [phase, part] : llvm::enumerate(llvm::drop_begin(parts))) {
    const std::optional<Choices> choices = parseChoices(part);
    if (!choices || phase == strategy.choices.size())
      return refuse(text, kernel, moduli, options);
    std::fill(strategy.choices.begin() + phase, strategy.choices.end(), *choices);
  }
  return strategy;
}

Plan startPlan(const Kernel &kernel, const Strategy &strategy, Moduli &moduli) {
  const PlanOptions &options = strategy.route->stages[0].options;
  ShufflePlanner &orders = moduli.own().shuffles(options.vectorsOf(options.orderTarget));
  Plan plan{&kernel, strategy.route->buffers, {}, {}, toString(strategy)};
  for (const Argument &array : kernel.arrays())
    plan.orders.push_back(orders.orderFor(array.type));
  return plan;
}

} // namespace bfly
