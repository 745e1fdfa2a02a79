// Adds words to a graph. Each identity that it applies holds for all words.

#pragma once

#include "verify/machine/Graph.h"

#include "llvm/ADT/SmallVector.h"

namespace bfly::verify {

/// A word that is not followed. So is any that needs it.
constexpr NodeId noNode = UINT32_MAX;

/// The words of a wider integer, lowest first.
using Limbs = llvm::SmallVector<NodeId, 4>;

class Builder {
public:
  explicit Builder(Graph &graph) : width(graph.width), graph(graph) {}

  NodeId input(unsigned array, unsigned word) { return make(Node::Input, Op::Add, {array, word}); }
  NodeId constant(int64_t value) { return make(Node::Constant, Op::Add, {width.wrap(value)}); }
  std::optional<Word> valueOf(NodeId id) const {
    return id == noNode ? std::nullopt : graph.constant(id);
  }

  /// The count of a shift is a constant below the width.
  NodeId apply(Op op, NodeId x, NodeId y);
  NodeId shift(Op op, NodeId x, unsigned count) { return apply(op, x, constant(count)); }

  // A mask is all ones or 0.

  bool isMask(NodeId id) const;
  NodeId signOf(NodeId x) { return shift(Op::ShrS, x, width.bits - 1); }
  NodeId invert(NodeId x) { return apply(Op::Xor, x, constant(-1)); }
  NodeId select(NodeId mask, NodeId x, NodeId y);

  // Limbs.cpp. Both operands have the same number of limbs.

  /// Gives unfollowed words for saturating operations and high products.
  Limbs applyWide(Op op, const Limbs &x, const Limbs &y);
  Limbs shiftWide(Op op, const Limbs &x, unsigned count);
  /// Whether the higher limbs only extend the lowest.
  bool isExtended(const Limbs &x, bool isSigned);
  /// The MulRound of the two words whose signed product this is, if it is one.
  NodeId findRoundedProduct(const Limbs &x);
  /// x[0] * y[0] + x[1] * y[1], signed.
  Limbs multiplyPairs(const Limbs &x, const Limbs &y);

  const Width width;
  /// For the nodes to come.
  uint32_t source = 0;
  uint32_t time = 0;

private:
  NodeId make(Node::Kind kind, Op op, std::array<NodeId, 4> operands) {
    return graph.intern({kind, op, operands, source, time});
  }
  /// The node, if it is that operation.
  std::optional<Node> match(NodeId id, Op op) const {
    return id != noNode && graph[id].is(op) ? std::optional(graph[id]) : std::nullopt;
  }
  NodeId simplify(Op op, NodeId x, NodeId y);
  NodeId recognise(Op op, NodeId x, NodeId y);
  NodeId findUnsignedComparison(NodeId x, NodeId y);
  NodeId findExtreme(NodeId x, NodeId y);
  NodeId joinHalves(Op op, NodeId x, NodeId y);
  /// A word in a sum, and whether it is negated.
  using Term = std::pair<NodeId, bool>;
  using Terms = llvm::SmallVector<Term, 8>;
  bool collectTerms(Term term, unsigned depth, Terms &terms) const;
  NodeId findSignedProduct(Op op, NodeId x, NodeId y);

  // Limbs.cpp
  bool isMultiple(NodeId x, int64_t factor, NodeId y) const;
  bool isProduct(const Limbs &x) const;
  Limbs productOf(NodeId x, NodeId y, bool isSigned);
  std::optional<Limbs> addDoubles(Op op, const Limbs &x, const Limbs &y);
  Limbs addWide(Op op, const Limbs &x, const Limbs &y);
  Limbs multiplyWide(const Limbs &x, const Limbs &y);
  NodeId compareWide(Op op, const Limbs &x, const Limbs &y);

  Graph &graph;
};

} // namespace bfly::verify
