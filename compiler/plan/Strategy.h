// A strategy says how to compute a kernel: by which route, and with what choices in each of its
// phases. Reports and tuning files spell it as in "mod7681x10753/block=16,batch=8".

#pragma once

#include "ir/Plan.h"
#include "plan/Stages.h"

namespace bfly {

/// A route, and the stages of each of its phases.
struct StagedRoute : Route {
  StagedRoute(Route route, Moduli &moduli, const PlanOptions &options);
  StagedRoute(const StagedRoute &) = delete;

  std::deque<Stages> stages;
};

struct Strategy {
  std::shared_ptr<StagedRoute> route;
  /// For each phase.
  std::vector<Choices> choices;
};

/// For each route that suits the kernel, from the best guess on: the strategy to start from.
llvm::Expected<std::vector<Strategy>> firstStrategies(const Kernel &kernel, Moduli &moduli,
                                                      const PlanOptions &options);

std::string toString(const Strategy &strategy);

/// If the text has choices for too few phases, the last stand for the rest.
llvm::Expected<Strategy> parseStrategy(llvm::StringRef text, const Kernel &kernel, Moduli &moduli,
                                       const PlanOptions &options);

/// A plan with its buffers and orders, and no phases yet.
Plan startPlan(const Kernel &kernel, const Strategy &strategy, Moduli &moduli);

} // namespace bfly
