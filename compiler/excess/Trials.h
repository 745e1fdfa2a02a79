// Runs a routine on real inputs, one at a time, to find one that shows it wrong.

#pragma once

#include "ir/Routine.h"

namespace bfly {

/// What a routine did on the inputs that were tried, all of which it got right.
struct Trials {
  /// The least word, as its results are read.
  int64_t least = 0;
  /// A result is congruent to this times the input, or times the product of the two.
  int64_t factor = 1;
  Interval results = Interval::none();
  /// Whether those were all its inputs.
  bool exhaustive = false;
};

/// What the results of a reducer or a multiplier must be congruent to, for an input of 1.
int64_t requiredFactor(const Instance &instance);

/// Tries every input if there are few, and otherwise the likeliest to fail and seeded random ones.
/// Results are read in the way that suits most of them. The error shows the input. A routine of one
/// word is also tried on the `suspects`, first.
llvm::Expected<Trials> runTrials(const Instance &instance, int64_t q,
                                 llvm::ArrayRef<int64_t> suspects = {});

} // namespace bfly
