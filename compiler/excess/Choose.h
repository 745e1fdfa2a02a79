// Chooses the routines that a kernel computes with: the cheapest, reductions included.
//
// Combinations are tried by the rising cost of their arithmetic, until that alone is too much.
// Deriving a multiplier for every twiddle is slow, so each must first win on a sample of them.

#pragma once

#include "excess/Place.h"

namespace bfly {

struct Choice {
  std::shared_ptr<Network> network;
  /// A sound placement on that network, by the greedy rule.
  std::unique_ptr<Ranges> ranges;
  int64_t cost = 0;
};

/// The best by the greedy rule, and with full effort, any rival that a search might make better.
llvm::Expected<std::vector<Choice>> chooseMethods(Arithmetic &arithmetic, const Kernel &kernel,
                                                  LayoutFunction layOut, Objective objective,
                                                  Effort effort);

} // namespace bfly
