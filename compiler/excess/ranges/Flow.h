// A network as one graph over elements, with loops unrolled and memory seen through.

#pragma once

#include "ir/Network.h"

namespace bfly {

struct Element {
  NodeId node = 0;
  unsigned index = 0;
};

class Flow {
public:
  explicit Flow(const Network &network);

  size_t size() const { return sourceLists.size(); }
  /// A node of a uniform pass has one element, which stands for all.
  unsigned elements(NodeId id) const { return offsets[id + 1] - offsets[id]; }
  /// Numbers the elements of all nodes in one sequence.
  size_t offset(NodeId id) const { return offsets[id]; }

  /// A node's operands, or for a load, the stores that it reads.
  llvm::ArrayRef<NodeId> sources(NodeId id) const { return sourceLists[id]; }
  llvm::ArrayRef<NodeId> users(NodeId id) const { return userLists[id]; }
  /// For a shuffle or a load, where each element comes from. Empty for a load of an argument,
  /// and in a uniform pass.
  llvm::ArrayRef<Element> origins(NodeId id) const { return originLists[id]; }

  /// For a store, whether an element is still in memory when the kernel ends.
  bool survives(Element element) const { return survivors[offsets[element.node] + element.index]; }

  /// Whether the compiler may put reducers after a node.
  bool isSite(NodeId id) const;

  const Network &network;

private:
  /// For each word of each buffer, the element that was last stored there.
  using Memory = std::vector<std::vector<std::optional<Element>>>;
  void follow(const Pass &pass, Memory &memory);
  void followUniform(const Pass &pass, Memory &memory);
  void addSource(NodeId id, NodeId source);

  std::vector<size_t> offsets;
  std::vector<llvm::SmallVector<NodeId, 2>> sourceLists;
  std::vector<llvm::SmallVector<NodeId, 2>> userLists;
  std::vector<std::vector<Element>> originLists;
  std::vector<bool> survivors;
};

} // namespace bfly
