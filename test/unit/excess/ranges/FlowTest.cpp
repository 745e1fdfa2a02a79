// Seeing through memory, on networks made by hand.

#include "excess/ranges/Flow.h"

#include <gtest/gtest.h>

namespace bfly::test {
namespace {

constexpr unsigned argument = 1;
constexpr unsigned temporary = 2;

class Memory : public testing::Test {
protected:
  Memory() {
    network.lanes = 4;
    network.buffers = {
        {Buffer::Output, "out", 16}, {Buffer::Argument, "a", 16}, {Buffer::Temporary, "t", 16}};
  }

  void openPass(unsigned trips, bool uniform = false) {
    const NodeId next = network.nodes.size();
    network.passes.push_back({{trips}, next, next, uniform});
  }

  NodeId add(Node::Kind kind, Access access, llvm::ArrayRef<NodeId> operands = {}) {
    Node &node = network.nodes.emplace_back();
    node.kind = kind;
    node.access = std::move(access);
    node.operands.assign(operands.begin(), operands.end());
    node.pass = network.passes.size() - 1;
    return network.passes.back().end++;
  }

  NodeId store(Access access) {
    return add(Node::Store, std::move(access), add(Node::Load, {argument, 0, {0}}));
  }

  Network network;
};

using Origins = std::vector<std::pair<NodeId, unsigned>>;

Origins originsOf(const Flow &flow, NodeId id) {
  Origins origins;
  for (Element origin : flow.origins(id))
    origins.emplace_back(origin.node, origin.index);
  return origins;
}

// The first node's second round comes after the second node's first.
TEST_F(Memory, TheStoreThatRunsLastWins) {
  openPass(2);
  const NodeId first = store({temporary, 0, {5}}), second = store({temporary, 3, {5}});
  openPass(1);
  const NodeId load = add(Node::Load, {temporary, 2, {0}});
  const NodeId broadcast = add(Node::Broadcast, {temporary, 4, {0}});

  const Flow flow(network);
  EXPECT_EQ(originsOf(flow, load), (Origins{{first, 2}, {second, 0}, {second, 1}, {first, 4}}));
  EXPECT_EQ(originsOf(flow, broadcast), Origins(4, {second, 1}));
  EXPECT_TRUE(flow.survives({first, 2}));
  EXPECT_FALSE(flow.survives({first, 3}));
}

TEST_F(Memory, AUniformPassReadsOnlyTheStoresThatItTouches) {
  openPass(1);
  const NodeId low = store({temporary, 0, {0}}), middle = store({temporary, 4, {0}});
  store({temporary, 8, {0}});
  openPass(3, true);
  const NodeId load = add(Node::Load, {temporary, 3, {-1}});

  EXPECT_EQ(Flow(network).sources(load).vec(), (std::vector{low, middle}));
}

} // namespace
} // namespace bfly::test
