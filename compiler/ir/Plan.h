// A kernel as it will run: one phase, or several that pass whole polynomials through memory.
//
// Each phase is an ordinary kernel with a contract of its own. A product whose q lacks the roots
// for it has phases modulo other primes, and a last one that recombines their results.

#pragma once

#include "ir/Placement.h"

namespace bfly {

struct Phase {
  PlacedKernel placed;
  /// Which of the plan's buffers it takes as each output, and then as each argument.
  llvm::SmallVector<unsigned, 4> buffers;
};

struct Plan {
  const Kernel *kernel = nullptr;
  /// The outputs, the arguments, and the temporaries between phases.
  std::vector<Buffer> buffers;
  /// For each output and each argument.
  std::vector<Order> orders;
  std::vector<Phase> phases;
  /// The choices that led to it, as a tuning file holds them.
  std::string strategy;

  /// Whether its one phase is the kernel's own function.
  bool isDirect() const { return phases.size() == 1; }
};

} // namespace bfly
