// Follows stores and loads in the order of execution, to find where each loaded word came from.

#include "excess/ranges/Flow.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

bool readsBack(const Network &network, const Node &node) {
  return (node.kind == Node::Load || node.kind == Node::Broadcast) &&
         network.buffers[node.access.buffer].kind != Buffer::Argument;
}

/// Every word that an access touches in a pass, in rising order.
std::vector<int64_t> wordsOf(const Pass &pass, const Access &access, unsigned lanes) {
  std::vector<int64_t> words{access.offset};
  auto spread = [&](int64_t trips, int64_t stride) {
    const size_t count = words.size();
    for (int64_t trip = 1; trip < trips && stride != 0; ++trip)
      for (size_t i = 0; i < count; ++i)
        words.push_back(words[i] + trip * stride);
    llvm::sort(words);
    words.erase(llvm::unique(words), words.end());
  };
  // Innermost first, since those loops overlap the most.
  for (size_t loop = pass.trips.size(); loop-- > 0;)
    spread(pass.trips[loop], access.strides[loop]);
  spread(lanes, 1);
  return words;
}

} // namespace

Flow::Flow(const Network &network)
    : network(network), offsets(1), sourceLists(network.nodes.size()),
      userLists(network.nodes.size()), originLists(network.nodes.size()) {
  const unsigned lanes = network.lanes;
  for (auto [id, node] : llvm::enumerate(network.nodes)) {
    const bool uniform = network.passes[node.pass].uniform;
    const unsigned count = uniform ? 1 : network.wordsPerRound(id);
    offsets.push_back(offsets.back() + count);
    sourceLists[id] = node.operands;
    for (unsigned e = 0; e < count && node.kind == Node::Shuffle && !uniform; ++e) {
      unsigned picked = node.mask[e % lanes];
      originLists[id].push_back({node.operands[picked / lanes], e - e % lanes + picked % lanes});
    }
  }

  Memory memory;
  for (const Buffer &buffer : network.buffers)
    memory.emplace_back(buffer.kind == Buffer::Argument ? 0 : buffer.words);
  for (const Pass &pass : network.passes)
    if (pass.uniform)
      followUniform(pass, memory);
    else
      follow(pass, memory);

  survivors.resize(offsets.back());
  for (const auto &words : memory)
    for (std::optional<Element> word : words)
      if (word)
        survivors[offsets[word->node] + word->index] = true;
  for (auto [id, sources] : llvm::enumerate(sourceLists))
    for (NodeId source : sources)
      userLists[source].push_back(id);
}

void Flow::addSource(NodeId id, NodeId source) {
  if (!llvm::is_contained(sourceLists[id], source))
    sourceLists[id].push_back(source);
}

/// Goes in the order of execution, so that where stores overlap, the later one wins.
void Flow::follow(const Pass &pass, Memory &memory) {
  const unsigned lanes = network.lanes;
  std::vector<NodeId> accesses;
  for (NodeId id = pass.begin; id < pass.end; ++id)
    if (network.nodes[id].kind == Node::Store || readsBack(network, network.nodes[id]))
      accesses.push_back(id);
  for (int64_t iteration = 0; iteration < pass.iterations(); ++iteration)
    for (NodeId id : accesses) {
      const Node &node = network.nodes[id];
      const int64_t address = pass.address(node.access, iteration);
      auto *words = &memory[node.access.buffer][address];
      const std::optional<Packing> &packing = network.buffers[node.access.buffer].packing;
      const unsigned touched = packing ? packing->wordsFrom(address, lanes) : lanes;
      for (unsigned lane = 0; lane < touched; ++lane) {
        if (node.kind == Node::Store) {
          words[lane] = {id, static_cast<unsigned>(iteration * lanes + lane)};
          continue;
        }
        const std::optional<Element> origin =
            words[node.kind == Node::Load ? lane : lane % node.period];
        if (!origin || origin->node > id)
          llvm::report_fatal_error("the layout loads a word before it is stored");
        originLists[id].push_back(*origin);
        addSource(id, origin->node);
      }
    }
}

void Flow::followUniform(const Pass &pass, Memory &memory) {
  for (NodeId id = pass.begin; id < pass.end; ++id) {
    const Node &node = network.nodes[id];
    if (node.kind != Node::Store && !readsBack(network, node))
      continue;
    const unsigned lanes = node.kind == Node::Broadcast ? node.period : network.lanes;
    for (int64_t address : wordsOf(pass, node.access, lanes)) {
      // The last vector of a packed array may be short.
      if (address >= std::ssize(memory[node.access.buffer]))
        continue;
      std::optional<Element> &word = memory[node.access.buffer][address];
      if (node.kind == Node::Store)
        word = {id, 0};
      else if (word)
        addSource(id, word->node);
    }
  }
}

bool Flow::isSite(NodeId id) const {
  const Node &node = network.nodes[id];
  // What a uniform pass loads is loaded many times over, so it is reduced before it is stored.
  bool reloaded = node.operands.empty() && network.passes[node.pass].uniform;
  // One double product is small enough for any use, or else it is its factors that are too large.
  const bool isInProduct = node.isView || (node.isDouble && node.kind == Node::Mul);
  return node.kind != Node::Store && !node.written && !reloaded && !isInProduct;
}

} // namespace bfly
