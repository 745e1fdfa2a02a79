// What was proved of a routine that a program defines.

#pragma once

#include "ir/Routine.h"

#include <array>

namespace bfly {

struct Derivation {
  const Routine *routine = nullptr;
  /// For each input, the hull of its domains over all the constants.
  std::vector<Interval> inputs;
  Interval results = Interval::none();
  int64_t factor = 1;
  /// For how many values of its constant, or 1 if it takes none.
  int64_t constants = 0;
  /// Otherwise by algebra.
  bool byEnumeration = true;
};

} // namespace bfly
