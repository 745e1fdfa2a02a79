// Searches the strategies of a kernel for the one that the model of the processor runs fastest.

#pragma once

#include "plan/Strategy.h"

namespace bfly {

/// The strategies that suit a kernel, from the best on. There is at least one.
llvm::Expected<std::vector<Strategy>> rankStrategies(const Kernel &kernel, Moduli &moduli,
                                                     const PlanOptions &options);

/// What to try if the verifier cannot prove the best: each route, and then each with plain code.
llvm::Expected<std::vector<Strategy>> lastResorts(const Kernel &kernel, Moduli &moduli,
                                                  const PlanOptions &options);

} // namespace bfly
