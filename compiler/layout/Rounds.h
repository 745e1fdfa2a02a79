// Splits a large array of results into rounds that run the same code on different polynomials. They
// then share their code and their temporaries.

#pragma once

#include "ir/Program.h"

namespace bfly {

struct Rounds {
  unsigned count = 1;
  /// For the output and each argument, as `Buffer::roundStride`.
  std::vector<int64_t> strides;
};

/// Gives one round unless the result is large, its polynomials follow one pattern, and no round
/// would overwrite words that a later one reads when the output is also an argument.
Rounds findRounds(const Kernel &kernel, const Program &program, bool evenIfSmall);

} // namespace bfly
