// Linear maps on residues, which the levels of a transform are made of.

#pragma once

#include "ir/Formula.h"

#include <array>

namespace bfly {

struct ResidueNode {
  enum Kind { Input, Add, Sub, Scale, Reduce };
  Kind kind = Input;
  /// An input's position, or the first operand.
  unsigned a = 0;
  /// The second operand, the factor's term, or the reducer.
  unsigned b = 0;
  llvm::SMLoc loc;
};

/// A linear map on two residues, whose factors depend on a twiddle.
struct Butterfly {
  std::string name;
  llvm::SMLoc loc;
  Formula formula;
  std::vector<ResidueNode> nodes;
  std::array<unsigned, 2> results{};
};

/// The factor mod q of each Scale node, for one twiddle.
llvm::Expected<std::vector<int64_t>> factorsOf(const Butterfly &butterfly, int64_t twiddle,
                                               int64_t q);

} // namespace bfly
