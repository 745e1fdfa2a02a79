// A plan, with the settled ranges that each of its phases was placed by.

#pragma once

#include "excess/ranges/Ranges.h"
#include "ir/Plan.h"

namespace bfly {

struct Analysed {
  const Plan &plan;
  llvm::SmallVector<Ranges *, 4> phases;

  /// The kernel's own, where a phase may work modulo another prime.
  const Program &program;
};

} // namespace bfly
