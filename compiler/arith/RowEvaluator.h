// Runs a routine of one word on a row of inputs at a time, in the host's own vectors.

#pragma once

#include "ir/Routine.h"

namespace bfly {

using Lane = uint16_t;

/// `Bits` is the unsigned type of every word in the routine: 16 or 32 bits.
template <typename Bits> class BasicRowEvaluator {
public:
  static constexpr size_t width = 512;

  explicit BasicRowEvaluator(const Instance &instance);

  /// The results for first, first + step and so on, less `least`. They last until the next run.
  const Bits *run(int64_t first, int step, int64_t least);

private:
  Bits *row(size_t node) { return &rows[node * width]; }

  const Routine &routine;
  /// One for each node, and one for the results.
  std::vector<Bits> rows;
};

using RowEvaluator = BasicRowEvaluator<Lane>;

/// The least and the greatest of some words.
Interval extremesOf(const uint16_t *words, size_t count);
Interval extremesOf(const uint32_t *words, size_t count);

} // namespace bfly
