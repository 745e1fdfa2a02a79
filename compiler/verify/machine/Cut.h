// Finds the routine that an operation ends: a cone that reaches back to a few congruent
// words, and that has a summary.

#pragma once

#include "verify/machine/Vector.h"
#include "verify/routine/Cone.h"

namespace bfly::verify {

/// One lane of a vector, as met on the way back from an operation.
struct Place {
  Vector *vector = nullptr;
  unsigned lane = 0;
  /// Whether the way here passed through no gathered vector.
  bool direct = true;

  const Fact &fact() const { return vector->facts[lane]; }
};

struct Routine {
  std::optional<Summary> summary;
  llvm::SmallVector<Place, 2> leaves;
  /// Whether there was any cone to try.
  bool hasCone = false;
  /// The lanes with the same outcome. Lane i of these has its leaves in lane i too, unless it is
  /// the only one.
  LaneSet lanes = 0;
};

/// Searches for the lowest of the given lanes of an operation, and finds which others go with it.
Routine findRoutine(Vector &result, LaneSet lanes, Summariser &summariser);

} // namespace bfly::verify
