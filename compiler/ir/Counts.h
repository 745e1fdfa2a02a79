// How many instructions of each kind some code runs.

#pragma once

#include <cstdint>

namespace bfly {

/// What one call executes, apart from spills and loop control.
struct Counts {
  int64_t multiplies = 0;
  int64_t shuffles = 0;
  /// The rest of the vector arithmetic.
  int64_t simple = 0;
  int64_t loads = 0;
  int64_t stores = 0;

  int64_t arithmetic() const { return multiplies + shuffles + simple; }
  int64_t instructions() const { return arithmetic() + loads + stores; }
};

} // namespace bfly
