// Proves a routine congruent to its operation, and within the range that it claims.

#pragma once

#include "arith/Algebra.h"

namespace bfly {

struct Proof {
  /// A sweep tries too many inputs for the verifier to do the same.
  enum Means { ByAlgebra, ByEnumeration, BySweep };

  /// The least word, as the results are read.
  int64_t least = 0;
  /// A result is congruent to this times the input, or times the product or the sum of the inputs.
  int64_t factor = 1;
  std::vector<AlgebraicCase> cases;
  /// If every input was tried, there is one case, which knows only the results' range.
  Means means = ByAlgebra;
  /// For a plain sum or difference with a constant added, that constant.
  std::optional<int64_t> offset = {};

  /// Bounds the results for inputs within the domains.
  Interval image(llvm::ArrayRef<Interval> inputs) const;
};

/// The error has an input that shows the fault, if one can be found.
llvm::Expected<Proof> prove(const Instance &instance, int64_t q);

} // namespace bfly
