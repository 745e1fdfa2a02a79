// The operations of a routine while it is being built.

#pragma once

#include "ir/Routine.h"

namespace bfly {

/// Shares a node that is already there, so that a routine's cost is what it executes.
class WordGraph {
public:
  WordGraph(Routine &routine, WordType word)
      : formula(routine.formula), word(word), nodes(routine.nodes) {}

  unsigned add(const WordNode &node);
  unsigned constant(Formula::Id value, llvm::SMLoc loc);
  unsigned apply(WordOp op, llvm::ArrayRef<unsigned> operands, llvm::SMLoc loc);

  /// The value of a constant that does not depend on the routine's own.
  std::optional<Integer> valueOf(unsigned node) const;
  /// Whether two nodes are the same multiple of one word, as x and x 62209 3329 are in 16 bits.
  bool areEqual(unsigned a, unsigned b) const;

  /// Makes this the last node, and drops those that it does not depend on.
  void finishWith(unsigned result);

  Formula &formula;
  const WordType word;

private:
  std::pair<unsigned, Word> asMultiple(unsigned node) const;

  std::vector<WordNode> &nodes;
};

} // namespace bfly
