// Runs a routine of one 16-bit word on a row of inputs at a time, in the host's own vectors.

#pragma once

#include "ir/Routine.h"

namespace bfly {

using Lane = uint16_t;

class RowEvaluator {
public:
  static constexpr size_t width = 512;

  explicit RowEvaluator(const Instance &instance);

  /// The results for first, first + step and so on, less `least`. They last until the next run.
  const Lane *run(int64_t first, int step, int64_t least);

private:
  Lane *row(size_t node) { return &rows[node * width]; }

  const Routine &routine;
  /// One for each node, and one for the results.
  std::vector<Lane> rows;
};

} // namespace bfly
