// What machine code computes, word by word, once its loops, addresses and shuffles are resolved.

#pragma once

#include "verify/spec/Word.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bfly::verify {

/// A position in a graph. Operands come before their users.
using NodeId = uint32_t;

/// Whoever builds a graph stops past this many nodes.
constexpr size_t maxNodes = 1 << 22;

struct Node {
  enum Kind : uint8_t {
    /// Word operands[1] of input operands[0].
    Input,
    /// The word operands[0].
    Constant,
    /// operands[0] op operands[1].
    Compute,
    /// The low word of a sum or difference of two double words, each given low word first.
    AddDoubles,
    /// The low word of operands[0] * operands[2] + operands[1] * operands[3], signed.
    MultiplyPairs,
    /// The high word of the node before it.
    High,
  };
  Kind kind = Constant;
  Op op = Op::Add;
  std::array<NodeId, 4> operands{};
  /// The instruction that first made it, and how many had run by then. No operand is later.
  uint32_t source = 0;
  uint32_t time = 0;

  bool is(Op wanted) const { return kind == Compute && op == wanted; }
  bool isDouble() const { return kind == AddDoubles || kind == MultiplyPairs; }
  /// The operands that are nodes.
  llvm::ArrayRef<NodeId> uses() const {
    return llvm::ArrayRef(operands).take_front(isDouble()        ? 4
                                               : kind == Compute ? 2
                                               : kind == High    ? 1
                                                                 : 0);
  }
};

bool commutes(Op op);

/// Each word is in it once, so two runs that compute alike give the same nodes.
class Graph {
public:
  explicit Graph(Width width) : width(width) {}

  /// Finds the node or adds it. A double word brings its high word with it.
  NodeId intern(Node node);
  NodeId add(Word constant) { return intern({.operands = {width.wrap(constant)}}); }
  const Node &operator[](NodeId id) const { return nodes[id]; }
  size_t size() const { return nodes.size(); }
  std::optional<Word> constant(NodeId id) const {
    return nodes[id].kind == Node::Constant ? std::optional(nodes[id].operands[0]) : std::nullopt;
  }

  /// For each node, whether one of the roots depends on it.
  std::vector<bool> reach(llvm::ArrayRef<NodeId> roots) const;
  /// The word of any node but an input, given those of the nodes before it.
  Word evaluate(NodeId id, llvm::ArrayRef<Word> words) const;
  /// The words of all nodes.
  std::vector<Word> evaluate(llvm::ArrayRef<std::vector<Word>> inputs) const;

  const Width width;

private:
  std::vector<Node> nodes;
  /// The nodes, by the hashes of what they compute.
  llvm::DenseMap<uint32_t, NodeId> known;
};

/// The result of one path through a function.
struct Trace {
  std::shared_ptr<const Graph> graph;
  /// The outputs in turn. A packed array has a node for each byte, here and as an input.
  std::vector<NodeId> output;
  /// The word that the function tests for 0 as it returns, if it does.
  std::optional<NodeId> tested;
  /// A node's instruction and its address, for a message.
  std::function<std::string(uint32_t source)> quote;
};

} // namespace bfly::verify
