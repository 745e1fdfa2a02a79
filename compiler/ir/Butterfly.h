// Linear maps on residues, which the levels of a transform are made of.

#pragma once

#include "ir/Formula.h"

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

/// A linear map on two or three residues. Its factors depend on a twiddle, and on a root of unity
/// whose order is its radix.
struct Butterfly {
  std::string name;
  llvm::SMLoc loc;
  Formula formula;
  std::vector<ResidueNode> nodes;
  llvm::SmallVector<unsigned, 3> results;
  bool fromPrelude = false;

  unsigned radix() const { return results.size(); }
  /// Whether it leaves every reduction to the compiler.
  bool isPlain() const;
};

/// The factor mod q of each Scale node.
llvm::Expected<std::vector<int64_t>> factorsOf(const Butterfly &butterfly, int64_t twiddle,
                                               int64_t unity, int64_t q);

} // namespace bfly
