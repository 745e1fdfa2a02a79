// Expands the steps of one pass into the vector operations of its block.

#pragma once

#include "layout/Steps.h"

namespace bfly {

/// Where a pass stores its result.
struct Sink {
  unsigned buffer = 0;
  BitPositions positions;
  unsigned offset = 0;
  /// What to multiply by on the way, by index, if anything.
  const std::vector<int64_t> *factors = nullptr;
  /// The stage that this multiply belongs to.
  unsigned stage = 0;
};

std::vector<const Step *> readsOf(const Step &step);

/// Appends a pass whose block spans the index bits of `active`, and whose loops run over the rest.
void buildBlock(const Step &root, unsigned active, llvm::ArrayRef<Sink> sinks, const Ring &ring,
                Network &network);

/// Appends a node to the network's last pass.
NodeId appendNode(Network &network, Node node);

/// Sums terms pairwise, so that each passes through as few additions as can be.
NodeId sumOf(llvm::ArrayRef<NodeId> terms, llvm::function_ref<NodeId(NodeId, NodeId)> add);

} // namespace bfly
