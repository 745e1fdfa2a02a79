// The operators + - * << >> of a routine, which compute in double words as C does after a cast.
//
// A double word is built as two words, and whatever half nothing needs is pruned. So
// (x * v + 2^25) >> 26 becomes a high product, a sum and a shift, with no widening at all.

#pragma once

#include "front/WordGraph.h"

namespace bfly {

/// What an expression of a routine stands for.
struct Number {
  /// The nodes of its words. It has no high one if its bounds fit a signed or an unsigned word.
  unsigned low = 0;
  std::optional<unsigned> high = {};
  Integer least = 0;
  Integer most = 0;
};

class DoubleWords {
public:
  /// New nodes point to `loc`.
  DoubleWords(WordGraph &graph, llvm::SMLoc loc) : graph(graph), word(graph.word), loc(loc) {}

  /// A word, which is read as signed unless its range says otherwise.
  Number ofWord(unsigned node, Interval range) const;
  /// Takes the value mod 2^(2 bits). `bounds` is what is known of a constant that may vary.
  Number ofConstant(Formula::Id value, std::optional<std::pair<Integer, Integer>> bounds);

  unsigned highOf(const Number &x);

  Number sum(const Number &x, const Number &y, bool subtracts);
  Number product(const Number &x, const Number &y);
  /// The distance is below 2 bits. A right shift copies the sign, unless x cannot be negative.
  Number shiftLeft(const Number &x, unsigned distance);
  Number shiftRight(const Number &x, unsigned distance);

private:
  bool isWithin(const Number &x, Interval range) const {
    return range.lo <= x.least && x.most <= range.hi;
  }
  bool isSignedWord(const Number &x) const { return isWithin(x, word.signedRange()); }
  bool isUnsignedWord(const Number &x) const { return isWithin(x, word.unsignedRange()); }

  Number make(unsigned low, Integer least, Integer most, llvm::function_ref<unsigned()> high) const;
  unsigned literal(Integer value);
  unsigned apply(WordOp op, unsigned a, unsigned b);
  unsigned shift(WordOp op, unsigned a, unsigned distance);
  unsigned highBesideSigned(const Number &x);

  WordGraph &graph;
  const WordType word;
  llvm::SMLoc loc;
};

} // namespace bfly
