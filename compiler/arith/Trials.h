// Runs a routine on real inputs, one at a time, to find one that shows it wrong.

#pragma once

#include "ir/Routine.h"

namespace bfly {

/// What a routine did on the inputs that were tried, all of which it got right.
struct Trials {
  /// The least word, as its results are read.
  int64_t least = 0;
  /// A result is congruent to this times the input, or times the product or the sum of the inputs.
  int64_t factor = 1;
  Interval results = Interval::none();
  /// Whether those were all its inputs.
  bool exhaustive = false;
};

/// The factor that a routine must leave. A product may leave any, which is then derived.
int64_t requiredFactor(const Instance &instance);

/// How a routine of several inputs takes in each after the first. `radix` is 2^bits.
template <typename T> T combine(RoutineKind kind, const T &sofar, const T &input, const T &radix) {
  switch (kind) {
  case RoutineKind::Product:
    return sofar * input;
  case RoutineKind::Narrowing:
    return sofar * radix + input;
  case RoutineKind::Subtractor:
    return sofar - input;
  default:
    return sofar + input;
  }
}

/// Tries every input if there are few, and otherwise the likeliest to fail and seeded random ones.
/// Results are read in the way that suits most of them. The error shows the input. A routine of one
/// word is also tried on the `suspects`, first.
llvm::Expected<Trials> runTrials(const Instance &instance, int64_t q,
                                 llvm::ArrayRef<int64_t> suspects = {});

} // namespace bfly
