// Expands a placed network into instructions. It decides no arithmetic.

#pragma once

#include "emit/Code.h"
#include "target/Target.h"

namespace bfly {

struct LowerOptions {
  const Cpu *cpu = nullptr;
  /// The id of a reduction to leave out, which makes the code wrong.
  std::optional<unsigned> omitted;
  bool checkBounds = false;
};

/// The result is scheduled, and has its table.
Code lower(const PlacedKernel &placed, const LowerOptions &options);
LoweredKernel lower(const Plan &plan, const LowerOptions &options);

/// What one call would take on a processor. It is quick, and meant for comparing layouts.
double estimateCycles(const PlacedKernel &placed, const Target &target, const Cpu &cpu);

} // namespace bfly
