// Runs a placed kernel on words, exactly as the emitted code would.

#pragma once

#include "excess/explain/Analysed.h"

namespace bfly {

/// Its inputs are the words that the arithmetic gets: unpacked, and decompressed.
class Replay {
public:
  /// Keeps the sound placement that the ranges have now, whatever is done to their chains later.
  explicit Replay(const Analysed &analysed);

  /// Whether leaving a reduction out gives a wrong flag, or a word that is wrong or out of range.
  bool failsWithout(unsigned phase, const Reduction &omitted, const Inputs &inputs) const;
  /// An element's value, with every reduction in place.
  int64_t valueAt(unsigned phase, Element element, const Inputs &inputs) const;
  /// How many words one run computes.
  int64_t words() const { return wordsPerRun; }

private:
  class Run;

  /// What the sound placement has at one node.
  struct Step {
    Chain chain;
    /// That of its first element.
    const Summary *routine = nullptr;
    Interval range;
  };

  /// Rounds are alike, so one stands for all unless a later phase reads what the others store.
  unsigned roundsOf(const Pass &pass) const { return analysed.plan.isDirect() ? 1 : pass.rounds; }

  const Analysed &analysed;
  /// For each phase and each node.
  std::vector<std::vector<Step>> steps;
  int64_t wordsPerRun = 0;
};

} // namespace bfly
