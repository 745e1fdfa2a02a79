// Finds the blocks of each depth, groups them by shape, and looks for evenly spaced addresses.

#include "layout/Loops.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

using llvm::ArrayRef;

namespace bfly {
namespace {

/// Enough for the polynomials of an array, the blocks of a level, and the vectors of a block.
constexpr size_t maxNesting = 3;

/// Nodes in rising order.
using Block = std::vector<NodeId>;

class LoopRoller {
public:
  LoopRoller(Dataflow &flow, const Blocking &blocking)
      : flow(flow), nodes(std::exchange(flow.network.nodes, {})), network(flow.network),
        blocking(blocking), moved(nodes.size()) {}

  void run() {
    std::map<unsigned, std::vector<Block>> byDepth;
    for (Block &block : findBlocks())
      byDepth[flow.steps[nodes[block[0]].step].depth].push_back(std::move(block));
    for (std::vector<Block> &blocks : llvm::make_second_range(byDepth)) {
      const unsigned rounds = flow.steps[nodes[blocks[0][0]].step].rounds;
      const size_t first = network.passes.size();
      roll(std::move(blocks));
      for (Pass &pass : llvm::drop_begin(network.passes, first))
        pass.rounds = rounds;
    }
  }

private:
  /// The bytes that an access covers, with its companions.
  std::vector<size_t> bytesOf(const Access &access) const {
    const Buffer &buffer = network.buffers[access.buffer];
    const Interval own = buffer.bytesAt(access.offset, network.lanes);
    std::vector<size_t> bytes(own.size());
    std::iota(bytes.begin(), bytes.end(), own.lo);
    for (int64_t byte = own.lo; byte <= own.hi && buffer.companionDistance != 0; ++byte)
      bytes.push_back(byte + buffer.companionDistance * buffer.word.bits / 8);
    return bytes;
  }

  bool accesses(const Node &node, Node::Kind kind, Buffer::Kind buffer) const {
    return node.kind == kind && network.buffers[node.access.buffer].kind == buffer;
  }

  /// An output may be any argument. So a store shares a block with each load of its depth that it
  /// could overwrite, and with each store that it overlaps.
  void joinHazards(llvm::IntEqClasses &classes) {
    const unsigned last =
        llvm::max_element(flow.steps, [](auto &a, auto &b) { return a.depth < b.depth; })->depth;
    int64_t size = 0;
    for (const Buffer &buffer : network.buffers)
      size = std::max(size, buffer.kind == Buffer::Output ? buffer.bytes() : 0);
    std::vector<llvm::SmallVector<NodeId, 2>> earlier(size);
    for (auto [id, node] : llvm::enumerate(nodes))
      if (accesses(node, Node::Load, Buffer::Argument) && flow.steps[node.step].depth == last)
        for (size_t byte : bytesOf(node.access))
          if (byte < earlier.size())
            earlier[byte].push_back(id);
    for (auto [id, node] : llvm::enumerate(nodes)) {
      if (!accesses(node, Node::Store, Buffer::Output))
        continue;
      for (size_t byte : bytesOf(node.access)) {
        for (NodeId other : earlier[byte]) {
          const bool isLoad = nodes[other].kind == Node::Load;
          if (isLoad || nodes[other].access.buffer == node.access.buffer)
            classes.join(id, other);
          if (isLoad && !llvm::is_contained(node.after, other))
            node.after.push_back(other);
        }
        earlier[byte].push_back(id);
      }
    }
  }

  /// The vectors that are packed together are stored by one block.
  void joinGroups(llvm::IntEqClasses &classes) const {
    std::map<std::pair<unsigned, int64_t>, NodeId> groups;
    for (auto [id, node] : llvm::enumerate(nodes))
      if (const auto &packing = network.buffers[node.access.buffer].packing;
          packing && node.kind == Node::Store) {
        const int64_t first = packing->groupStart(node.access.offset, {node.word, network.lanes});
        classes.join(id, groups.try_emplace({node.access.buffer, first}, id).first->second);
      }
  }

  /// All that the code for an access to a packed array depends on.
  std::array<int64_t, 5> packedShapeOf(const Node &node, const Packing &packing) const {
    const int64_t word = node.access.offset, bit = packing.bitOf(word);
    const Interval bytes = network.buffers[node.access.buffer].bytesAt(word, network.lanes);
    return {bit % 8, bit / 8 - bytes.lo, bytes.size(), packing.wordsFrom(word, network.lanes),
            node.kind == Node::Store ? word - packing.groupStart(word, {node.word, network.lanes})
                                     : 0};
  }

  std::vector<Block> findBlocks() {
    llvm::IntEqClasses classes(nodes.size());
    for (auto [id, node] : llvm::enumerate(nodes))
      for (NodeId operand : node.operands)
        classes.join(id, operand);
    joinHazards(classes);
    joinGroups(classes);
    classes.compress();
    std::vector<Block> blocks(classes.getNumClasses());
    for (NodeId id = 0; id < nodes.size(); ++id)
      blocks[classes[id]].push_back(id);
    return blocks;
  }

  /// Everything about a block but its addresses and its constants.
  std::vector<int64_t> shapeOf(const Block &block) const {
    std::vector<int64_t> shape;
    for (NodeId id : block) {
      const Node &node = nodes[id];
      shape.insert(shape.end(), {node.kind, node.role, node.isDouble, node.stage,
                                 node.access.buffer, node.written.value_or(UINT_MAX)});
      for (NodeId other : llvm::concat<const NodeId>(node.operands, node.after))
        shape.push_back(llvm::lower_bound(block, other) - block.begin());
      llvm::append_range(shape, node.mask);
      if (const auto &packing = network.buffers[node.access.buffer].packing;
          packing && (node.loads() || node.kind == Node::Store))
        llvm::append_range(shape, packedShapeOf(node, *packing));
      shape.push_back(-1);
    }
    return shape;
  }

  unsigned widthOf(const Block &block) const {
    return llvm::count_if(block, [&](NodeId id) { return nodes[id].kind == Node::Store; });
  }

  void roll(std::vector<Block> blocks) {
    size_t size = 0;
    for (const Block &block : blocks)
      size += llvm::count_if(block, [&](NodeId id) { return !doesNothing(nodes[id]); });
    std::vector<Block> straight;
    llvm::MapVector<std::vector<int64_t>, std::vector<Block>,
                    std::map<std::vector<int64_t>, unsigned>>
        byShape;
    for (Block &block : blocks)
      if (const std::optional<Pass> &loop = flow.steps[nodes[block[0]].step].loop) {
        openPass(*loop);
        append(block, 1);
      } else if (size <= blocking.unrolled) {
        straight.push_back(std::move(block));
      } else {
        byShape[shapeOf(block)].push_back(std::move(block));
      }
    for (const auto &entry : byShape)
      for (ArrayRef<Block> rest = entry.second; !rest.empty();) {
        const size_t count = rollFront(rest);
        if (count == 0)
          straight.push_back(rest[0]);
        rest = rest.drop_front(std::max<size_t>(count, 1));
      }
    if (!straight.empty())
      appendStraight(std::move(straight));
  }

  /// The trips of the largest nest of loops that starts with the first blocks, `batch` at a time.
  llvm::SmallVector<unsigned, 3> findNest(ArrayRef<Block> blocks, size_t batch) const {
    auto offset = [&](size_t block, size_t k) { return nodes[blocks[block][k]].access.offset; };
    llvm::SmallVector<unsigned, 3> trips;
    for (size_t period = batch; trips.size() < maxNesting; period *= trips[0]) {
      // Whether a trip is the one before, moved on as the second was from the first.
      auto continues = [&](size_t trip) {
        for (size_t block = trip * period; block < (trip + 1) * period; ++block)
          for (size_t k = 0; k < blocks[0].size(); ++k)
            if (offset(block, k) - offset(block - period, k) !=
                offset(period + block % batch, k) - offset(block % batch, k))
              return false;
        return true;
      };
      unsigned count = 1;
      while ((count + 1) * period <= blocks.size() && continues(count))
        ++count;
      if (count == 1)
        break;
      trips.insert(trips.begin(), count);
    }
    return trips;
  }

  /// Makes a loop of as many of the first blocks as it can, and returns how many that is. Narrow
  /// blocks go several to an iteration, so that there is independent work to overlap.
  size_t rollFront(ArrayRef<Block> blocks) {
    const size_t regular = Pass{findNest(blocks, 1)}.iterations();
    for (size_t batch = llvm::divideCeil(blocking.least, widthOf(blocks[0]));; --batch) {
      const Pass pass{findNest(blocks, batch)};
      const size_t count = pass.iterations() * batch;
      if (batch > 1 && count + batch <= regular)
        continue;
      if (pass.trips.empty())
        return 0;
      openPass(pass);
      append(blocks.take_front(count), batch);
      return count;
    }
  }

  void appendStraight(std::vector<Block> blocks) {
    llvm::sort(blocks);
    openPass({});
    for (ArrayRef<Block> rest = blocks; !rest.empty();) {
      size_t batch = 0;
      for (unsigned width = 0; batch < rest.size() && width < blocking.least;)
        width += widthOf(rest[batch++]);
      append(rest.take_front(batch), batch);
      rest = rest.drop_front(batch);
    }
  }

  void openPass(Pass pass) {
    pass.begin = pass.end = network.nodes.size();
    network.passes.push_back(std::move(pass));
  }

  /// Appends the body whose iterations are these blocks, `batch` at a time. The blocks of a batch
  /// advance step by step together, and its stores come last.
  void append(ArrayRef<Block> blocks, size_t batch) {
    std::vector<std::tuple<bool, NodeId, size_t, size_t>> order;
    for (size_t block = 0; block < batch; ++block)
      for (auto [k, id] : llvm::enumerate(blocks[block]))
        order.emplace_back(nodes[id].kind == Node::Store, id, block, k);
    llvm::sort(order);

    Pass &pass = network.passes.back();
    for (auto [isStore, id, first, k] : order) {
      Node node = std::move(nodes[id]);
      for (size_t block = first + batch; block < blocks.size(); block += batch) {
        llvm::append_range(node.factors, nodes[blocks[block][k]].factors);
        llvm::append_range(node.indices, nodes[blocks[block][k]].indices);
      }
      size_t period = batch;
      for (size_t loop = pass.trips.size(); !pass.uniform && loop-- > 0; period *= pass.trips[loop])
        node.access.strides.insert(node.access.strides.begin(),
                                   nodes[blocks[first + period][k]].access.offset -
                                       node.access.offset);
      const bool followsWritten = node.kind == Node::Copy && nodes[node.operands[0]].written;
      for (NodeId &other : llvm::concat<NodeId>(node.operands, node.after))
        other = moved[other];
      if (doesNothing(node) && !followsWritten) {
        moved[id] = node.operands[0];
        continue;
      }
      node.pass = network.passes.size() - 1;
      network.nodes.push_back(std::move(node));
      moved[id] = pass.end++;
    }
  }

  static bool doesNothing(const Node &node) {
    return ((node.kind == Node::Copy && !node.written) || node.kind == Node::Scale) &&
           node.role != Node::Rescale &&
           llvm::all_of(node.factors, [](int64_t factor) { return factor == 1; });
  }

  const Dataflow &flow;
  std::vector<Node> nodes;
  Network &network;
  const Blocking &blocking;
  /// For each node of a first iteration, the node of the network that its users read.
  std::vector<NodeId> moved;
};

} // namespace

Network rollIntoLoops(Dataflow flow, const Blocking &blocking) {
  LoopRoller(flow, blocking).run();
  return std::move(flow.network);
}

} // namespace bfly
