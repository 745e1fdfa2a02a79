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
Code lower(const Program &program, const PlacedKernel &placed, const LowerOptions &options);

} // namespace bfly
