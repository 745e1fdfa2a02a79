// Hands one phase to the layout, and the layout's networks to placement.

#include "plan/Stages.h"

#include "excess/place/Choose.h"

namespace bfly {

Choices Stages::feasible(const Choices &choices) const {
  return bfly::feasible(choices, phase.kernel, modulus(), *options.target);
}

const LanePlan &Stages::planSteps(const Choices &choices) {
  const unsigned doubles = feasible(choices).doubles;
  const std::array key{choices.twistForward, choices.twistInverse, choices.plain, choices.rounds,
                       doubles};
  if (!steps.contains(key))
    steps.try_emplace(key, modulus().program,
                      modulus().keep(adapt(phase.kernel, choices, modulus())),
                      modulus().shuffles(options.vectorsOf(options.target)),
                      modulus().shuffles(options.vectorsOf(options.orderTarget)),
                      StepOptions{static_cast<Summation>(doubles), choices.rounds != 0,
                                  !options.perCoefficient && options.target->isScalar()});
  return steps.at(key);
}

llvm::Expected<Networks> Stages::layOut(const Choices &choices) {
  if (const auto known = networks.find(choices); known != networks.end())
    return known->second;
  const RoutineKind kind =
      feasible(choices).doubles != 0 ? RoutineKind::Narrowing : RoutineKind::Product;
  BFLY_TRY(
      const std::vector<int64_t> factors,
      productFactors(modulus().arithmetic, modulus().prices(*options.target), phase.kernel, kind));
  Networks &made = networks[choices];
  LayoutOptions layout = feasible(choices).layoutOptions();
  for (const int64_t factor : factors) {
    layout.productFactor = factor;
    made.push_back(std::make_shared<LaidOut>(factor, planSteps(choices).layOut(layout)));
  }
  return made;
}

llvm::Expected<Placed> Stages::place(const Networks &networks, const Choices &choices,
                                     Effort effort) {
  return placeKernel({modulus().arithmetic, modulus().prices(*options.target),
                      planSteps(choices).kernel, networks,
                      options.perCoefficient ? Objective::Count : Objective::Instructions, effort,
                      choices.plain != 0, options.patience});
}

void Stages::keepOnly(const Choices &choices) {
  std::erase_if(networks, [&](const auto &entry) { return entry.first != choices; });
}

} // namespace bfly
