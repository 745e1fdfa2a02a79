// Chooses the routines that a kernel computes with: the cheapest, reductions included.
//
// Combinations are tried by the rising cost of their arithmetic, until that alone is too much.
// Deriving a multiplier for every twiddle is slow, so each must first win on a sample of them.

#pragma once

#include "excess/place/Request.h"

namespace bfly {

/// The factors that the kernel's products may leave, each once, and that of the cheapest
/// routine first. It has to be laid out for each. For a kernel with no product, this is just 1.
/// `kind` is Product, or Narrowing for products in double words.
llvm::Expected<std::vector<int64_t>> productFactors(Arithmetic &arithmetic, const Prices &prices,
                                                    const Kernel &kernel, RoutineKind kind);

struct Finalist {
  std::shared_ptr<const LaidOut> laidOut;
  /// A sound placement on that network, by the greedy rule.
  std::unique_ptr<Ranges> ranges;
  int64_t cost = 0;
};

/// The best by the greedy rule, and with full effort, any rival that a search might make better.
llvm::Expected<std::vector<Finalist>> chooseMethods(const PlaceRequest &request);

} // namespace bfly
