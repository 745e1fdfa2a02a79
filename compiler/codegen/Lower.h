// Takes a plan to finished instructions: selected, scheduled, and with their table of constants.

#pragma once

#include "codegen/select/Select.h"
#include "target/Core.h"

namespace bfly {

struct LowerOptions {
  const Target *target = nullptr;
  /// Without one, the instructions stay in the network's order.
  const Cpu *cpu = nullptr;
  Probes probes = {};
  /// Each seed gives a schedule that is about as good in the model, though not on a real core.
  uint64_t seed = 0;
};

LoweredKernel lower(const Plan &plan, const LowerOptions &options);

} // namespace bfly
