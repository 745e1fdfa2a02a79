#include "emit/Lower.h"

#include "emit/Expand.h"
#include "emit/HighProducts.h"
#include "emit/Tables.h"
#include "emit/schedule/Schedule.h"

namespace bfly {
namespace {

Code selectInstructions(const PlacedKernel &placed, const LowerOptions &options) {
  Code code = expand(placed, options);
  if (code.word.bits == 32 && code.target->native && code.lanes > 1)
    for (Loop &loop : code.loops)
      splitHighProducts(loop, code.lanes, *code.target);
  return code;
}

Code lowerPhase(const PlacedKernel &placed, const LowerOptions &options, unsigned phases) {
  Code code = selectInstructions(placed, options);
  // Checks stay in program order, so that the first to fail is the cause and not an effect.
  if (options.cpu && !options.checkBounds)
    schedule(code, *options.cpu, phases, options.seed);
  buildTable(code);
  return code;
}

} // namespace

Code lower(const PlacedKernel &placed, const LowerOptions &options) {
  return lowerPhase(placed, options, 1);
}

LoweredKernel lower(const Plan &plan, const LowerOptions &options) {
  LoweredKernel lowered{&plan, {}};
  for (const Phase &phase : plan.phases)
    lowered.phases.push_back(lowerPhase(phase.placed, options, plan.phases.size()));
  return lowered;
}

double estimateCycles(const PlacedKernel &placed, const Target &target, const Cpu &cpu,
                      unsigned phases) {
  LowerOptions options;
  options.target = &target;
  return estimateCycles(selectInstructions(placed, options), cpu, phases);
}

} // namespace bfly
