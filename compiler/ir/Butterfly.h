// Linear maps on residues, which the levels of a transform are made of.

#pragma once

#include "ir/Routine.h"

namespace bfly {

/// One value of a butterfly. It is exact mod q: fitting it into a word comes later.
struct ResidueNode {
  enum Kind { Input, Add, Sub, Scale, Reduce };
  Kind kind = Input;
  /// Earlier nodes.
  llvm::SmallVector<unsigned, 2> operands;
  llvm::SMLoc loc;
  /// For an input, its position.
  unsigned input = 0;
  /// For Scale, what it multiplies by.
  Formula::Id factor = 0;
  /// For Reduce.
  RoutineId reducer = 0;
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
