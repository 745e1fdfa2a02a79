// Takes a placed network to scheduled instructions.

#pragma once

#include "emit/Code.h"

namespace bfly {

struct LowerOptions {
  /// Without one, the instructions stay in the network's order.
  const Cpu *cpu = nullptr;
  /// The id of a reduction to leave out, which makes the code wrong.
  std::optional<unsigned> omitted;
  bool checkBounds = false;
  const Target *target = &avx2();
  /// Each seed gives a schedule that is about as good in the model, though not on a real core.
  uint64_t seed = 0;
};

/// The result is scheduled, and has its table.
Code lower(const PlacedKernel &placed, const LowerOptions &options);
LoweredKernel lower(const Plan &plan, const LowerOptions &options);

/// What one call would take on a processor. It is quick, and meant for comparing layouts.
/// `phases` is the number in its plan, which all share the caches for instructions.
double estimateCycles(const PlacedKernel &placed, const Target &target, const Cpu &cpu,
                      unsigned phases = 1);

} // namespace bfly
