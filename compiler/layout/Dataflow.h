// A kernel as one graph of vector operations, with no loops yet.
//
// Its nodes compute the values that the program means, and know nothing of scales. So a copy may
// have factors here: they change what a word means, and leave the word as it is.

#pragma once

#include "layout/Steps.h"

#include <map>

namespace bfly {

/// What is known of the nodes that one step became. A step that goes through memory by itself, such
/// as a long product, counts as several.
struct ExpandedStep {
  bool isLevel = false;
  /// As `Pass::rounds`.
  unsigned rounds = 1;
  /// Set if it is a loop already. Its nodes then stay as they are.
  std::optional<Pass> loop;
  /// Once the passes are cut, how many trips through memory come before it. It reads only what
  /// steps of a lesser depth have stored.
  unsigned depth = 0;
};

struct Dataflow {
  /// It has no passes.
  Network network;
  /// The type that the kernel computes in.
  WordType word;
  std::vector<ExpandedStep> steps;
  /// For each buffer, the factor on its words, or nothing if any will do.
  std::vector<std::optional<int64_t>> scales;

  /// Replaces the nodes by what `visit` appends for each. It gets a node whose operands are
  /// already replaced, and returns what its users should read.
  void rewrite(llvm::function_ref<NodeId(NodeId old, Node node)> visit);
  NodeId append(Node node);
  unsigned addTemporary(unsigned words, std::optional<int64_t> scale = 1);
};

/// Stands for a vector that is known to be 0, and costs nothing.
constexpr NodeId zero = UINT_MAX;

/// A polynomial: each vector that is not 0, by the index in its first lane.
class Vectors : public std::map<unsigned, NodeId> {
public:
  NodeId get(unsigned base) const;
  void set(unsigned base, NodeId value);
};

/// Appends the nodes of one step. `base` is the first index of the vector that a node belongs to.
class NodeBuilder {
public:
  NodeBuilder(Dataflow &flow, const Step &step, int64_t q);

  /// What follows comes after a trip through memory.
  void beginStep();

  NodeId add(Node::Kind kind, llvm::ArrayRef<NodeId> operands, unsigned base);
  NodeId plus(NodeId a, NodeId b, unsigned base);
  NodeId minus(NodeId a, NodeId b, unsigned base);
  NodeId times(NodeId a, NodeId b, unsigned base);
  /// The product as a double word. Sums of such are double too, until `narrow` ends them.
  NodeId timesDouble(NodeId a, NodeId b, unsigned base);
  NodeId narrow(NodeId value, unsigned base);
  /// Lane i of the result is lane pick(i) of the operands, numbered across both.
  NodeId shuffle(llvm::ArrayRef<NodeId> operands, llvm::function_ref<unsigned(unsigned)> pick,
                 unsigned base);
  /// Adds pairwise, so that each term passes through as few additions as can be.
  NodeId sum(llvm::ArrayRef<NodeId> terms, unsigned base);

  using FactorOfIndex = llvm::function_ref<int64_t(unsigned index)>;
  /// Multiplies by an instruction, which can take on any change of scale besides.
  NodeId scale(NodeId value, FactorOfIndex factor, unsigned base);
  /// Multiplies by units, without an instruction: the value's scale changes instead.
  NodeId relabel(NodeId value, FactorOfIndex factor, unsigned base);
  NodeId constant(FactorOfIndex value, unsigned base);
  /// Multiplies each leaf by the constant of its modulus.
  NodeId wrap(NodeId value, unsigned base);
  /// A node for one vector of a polynomial, even if it is known to be 0.
  NodeId materialise(const Vectors &polynomial, unsigned base);

  Node &operator[](NodeId id) { return flow.network.nodes[id]; }

  Dataflow &flow;
  const Step &step;
  const int64_t q;
  const unsigned lanes;
  /// The step's own, except that a single lane has no double words.
  const Summation summation;

private:
  NodeId withFactors(Node::Kind kind, llvm::ArrayRef<NodeId> operands, FactorOfIndex factor,
                     unsigned base);
};

} // namespace bfly
