// Chooses a kernel's methods and places its reductions.

#pragma once

#include "excess/Arithmetic.h"
#include "excess/Chains.h"
#include "ir/Placement.h"

namespace bfly {

/// Lays the kernel out for a product routine that leaves the given factor.
using LayoutFunction = llvm::function_ref<Network(int64_t productFactor)>;

enum class Effort {
  /// A sound placement, good enough to compare layouts by. Its reductions give no reasons.
  Estimate,
  Full,
  /// Reduces every value, needed or not.
  Plain,
};

/// Keeps the reductions that the program writes, and adds what else is needed. It does so even for
/// a kernel that is placed by hand: see `requireNoAdditions`.
llvm::Expected<PlacedKernel> placeKernel(Arithmetic &arithmetic, const Kernel &kernel,
                                         LayoutFunction layOut, Objective objective,
                                         Effort effort = Effort::Full);

/// Fails if the compiler had to add to the reductions that the program writes.
llvm::Error requireNoAdditions(const PlacedKernel &placed);

/// The settled analysis of a placed kernel, for further questions.
std::unique_ptr<Ranges> analyse(Arithmetic &arithmetic, const PlacedKernel &placed);

} // namespace bfly
