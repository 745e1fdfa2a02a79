#include "excess/Flow.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

Flow::Flow(const Network &network)
    : network(network), offsets(1), sourceLists(network.nodes.size()),
      userLists(network.nodes.size()), originLists(network.nodes.size()) {
  const unsigned lanes = network.lanes;
  // For each word of each buffer, the element that was last stored there.
  std::vector<std::vector<Element>> memory;
  memory.reserve(network.buffers.size());
  for (const Buffer &buffer : network.buffers)
    memory.emplace_back(buffer.words);

  for (NodeId id = 0; id < network.nodes.size(); ++id) {
    const Node &node = network.nodes[id];
    const Pass &pass = network.passes[node.pass];
    const unsigned count = pass.uniform ? 1 : network.words(id);
    offsets.push_back(offsets.back() + count);
    std::vector<Element> &words = memory[node.access.buffer];
    auto wordOf = [&](unsigned e) -> Element & {
      return words[pass.address(node.access, e / lanes) + e % lanes];
    };

    auto &sources = sourceLists[id] = node.operands;
    if (node.kind == Node::Shuffle) {
      for (unsigned e = 0; e < count; ++e) {
        unsigned picked = node.mask[e % lanes];
        originLists[id].push_back({node.operands[picked / lanes], e - e % lanes + picked % lanes});
      }
    } else if (node.kind == Node::Store && pass.uniform) {
      std::fill(words.begin(), words.end(), Element{id, 0});
    } else if (node.kind == Node::Store) {
      for (unsigned e = 0; e < count; ++e)
        wordOf(e) = {id, e};
    } else if (sources.empty() && network.buffers[node.access.buffer].kind == Buffer::Temporary) {
      for (unsigned e = 0; e < count && !pass.uniform; ++e)
        originLists[id].push_back(wordOf(e));
      for (Element origin : pass.uniform ? words : originLists[id])
        if (!llvm::is_contained(sources, origin.node))
          sources.push_back(origin.node);
    }
    for (NodeId source : sources)
      userLists[source].push_back(id);
  }
}

bool Flow::isSite(NodeId id) const {
  const Node &node = network.nodes[id];
  // What a uniform pass loads is loaded many times over, so it is reduced before it is stored.
  bool reloaded = node.operands.empty() && network.passes[node.pass].uniform;
  return node.kind != Node::Store && !node.written && !reloaded;
}

} // namespace bfly
