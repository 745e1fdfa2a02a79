// Finds exactly what a reducer of 32-bit words does, by running it on every input that matters.
//
// Algebra bounds the results a little too widely to tell a true claim from a false one. But it does
// show which stretches of inputs cannot give a new extreme, and only the others are run.

#pragma once

#include "ir/Routine.h"

namespace bfly {

struct Sweep {
  Interval results = Interval::none();
  /// Inputs that give the least and the greatest result, and one whose result is not congruent.
  int64_t lowest = 0;
  int64_t highest = 0;
  std::optional<int64_t> incongruent;
};

inline bool canSweep(const Instance &instance, int64_t q) {
  return instance.routine->kind == RoutineKind::Reducer && instance.routine->isUnaryIn(32) &&
         q % 2 == 1;
}

/// Reads results as words from `least` up. Unless they are known to be congruent, runs all inputs,
/// as far as the first whose result is not.
Sweep sweep(const Instance &reducer, int64_t least, int64_t q, bool isCongruent);

} // namespace bfly
