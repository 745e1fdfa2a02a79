// The steps of code generation, in order.

#include "codegen/Lower.h"

#include "codegen/Storage.h"
#include "codegen/Tables.h"
#include "codegen/schedule/Schedule.h"

namespace bfly {

LoweredKernel lower(const Plan &plan, const LowerOptions &options) {
  LoweredKernel lowered{&plan, {}};
  for (const Phase &phase : plan.phases) {
    Code code = selectInstructions(phase.placed, *options.target, options.probes);
    // Checks stay in program order, so that the first to fail is the cause and not an effect.
    if (options.target->isScalar())
      shareStorage(code);
    else if (options.cpu && !options.probes.checkBounds)
      schedule(code, *options.cpu, plan.phases.size(), options.seed);
    buildTable(code);
    lowered.phases.push_back(std::move(code));
  }
  return lowered;
}

} // namespace bfly
