// Runs a placed kernel on words, exactly as the emitted code would.

#pragma once

#include "excess/ranges/Ranges.h"

namespace bfly {

class Replay {
public:
  /// Keeps the sound placement that the ranges have now, whatever is done to their chains later.
  explicit Replay(const Ranges &ranges);

  /// Whether leaving a reduction out gives a wrong flag, or a word that is wrong or out of range.
  bool failsWithout(const Reduction &omitted, const Inputs &inputs) const;

private:
  class Run;

  const Ranges &ranges;
  std::vector<Chain> chains;
  /// For each node, the routine of its first element.
  std::vector<const Summary *> routines;
};

} // namespace bfly
