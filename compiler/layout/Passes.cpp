#include "layout/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace bfly {
namespace {

class WaveCutter {
public:
  WaveCutter(Dataflow &flow, unsigned widest)
      : flow(flow), nodes(flow.network.nodes), widest(widest), links(flow.parts.size()),
        leaves(nodes.size()), blocks(nodes.size()) {
    for (auto [id, node] : llvm::enumerate(nodes)) {
      Links &part = links[node.pass];
      part.nodes.push_back(id);
      leaves[id] = node.kind == Node::Store;
      for (NodeId operand : node.operands)
        if (unsigned source = nodes[operand].pass; source != node.pass) {
          leaves[operand] = true;
          if (part.operands.insert(source))
            ++links[source].users;
        }
    }
  }

  void run() {
    for (unsigned part = 0; part < links.size(); ++part)
      fuse(part);
    numberWaves();
    spill(allocateSlots());
  }

private:
  struct Links {
    std::vector<NodeId> nodes;
    llvm::SmallSetVector<unsigned, 2> operands;
    unsigned users = 0;
    /// The part that takes its results in registers, if one does.
    std::optional<unsigned> fusedInto;
    /// The most results that one block has, and whether a level is fused into it.
    unsigned width = 0;
    bool transforms = false;
  };

  bool isFused(NodeId operand, unsigned user) const {
    return nodes[operand].pass == user || links[nodes[operand].pass].fusedInto == user;
  }

  unsigned widthOf(unsigned part) const {
    llvm::DenseMap<NodeId, unsigned> numbers;
    llvm::IntEqClasses trial;
    auto number = [&](NodeId id) {
      const unsigned found =
          numbers.try_emplace(blocks.findLeader(id), numbers.size()).first->second;
      trial.grow(numbers.size());
      return found;
    };
    for (NodeId id : links[part].nodes)
      for (NodeId operand : nodes[id].operands)
        if (isFused(operand, part)) {
          const unsigned own = number(id);
          trial.join(own, number(operand));
        }
    llvm::DenseMap<unsigned, unsigned> results;
    unsigned width = 0;
    for (NodeId id : links[part].nodes)
      if (leaves[id])
        width = std::max(width, ++results[trial.findLeader(number(id))]);
    return width;
  }

  void fuse(unsigned part) {
    Links &own = links[part];
    auto transforms = [&](unsigned operand) { return links[operand].transforms; };
    // Two transforms at once would need twice the registers, so only the second is fused. Three
    // or more are better off in a loop.
    auto apart = llvm::to_vector(llvm::make_filter_range(own.operands, transforms));
    if (apart.size() <= 2)
      apart.truncate(apart.size() / 2);
    unsigned allowed = widest;
    for (unsigned operand : own.operands)
      if (links[operand].users == 1 && flow.parts[operand].rounds == flow.parts[part].rounds &&
          (widest == UINT_MAX || !llvm::is_contained(apart, operand))) {
        links[operand].fusedInto = part;
        allowed = std::max(allowed, links[operand].width);
      }
    if (widthOf(part) > allowed)
      for (unsigned operand : own.operands)
        if (!links[operand].operands.empty())
          links[operand].fusedInto.reset();

    own.width = widthOf(part);
    own.transforms = flow.parts[part].isLevel;
    for (unsigned operand : own.operands)
      own.transforms |= links[operand].fusedInto && transforms(operand);
    for (NodeId id : own.nodes)
      for (NodeId operand : nodes[id].operands)
        if (isFused(operand, part))
          blocks.join(id, operand);
  }

  void numberWave(Part &part, const Links &own, std::vector<unsigned> &ready) const {
    part.wave = firstRepeated;
    for (unsigned operand : own.operands)
      part.wave = std::max(part.wave, flow.parts[operand].wave + !links[operand].fusedInto);
    for (NodeId id : own.nodes)
      if (nodes[id].operands.empty())
        part.wave = std::max(part.wave, ready[nodes[id].access.buffer]);
    for (NodeId id : own.nodes)
      if (nodes[id].kind == Node::Store)
        ready[nodes[id].access.buffer] = part.wave + 1;
  }

  void numberWaves() {
    // For each buffer, the first wave that may read it.
    std::vector<unsigned> ready(flow.network.buffers.size());
    unsigned last = 0;
    for (const bool repeated : {false, true}) {
      firstRepeated = repeated ? last + 1 : 0;
      for (auto [part, own] : llvm::zip(flow.parts, links))
        if ((part.rounds > 1) == repeated) {
          numberWave(part, own, ready);
          last = std::max(last, part.wave);
        }
    }
    for (const Node &node : nodes)
      if (node.kind == Node::Store && node.access.buffer == 0)
        flow.parts[node.pass].wave = last;
    for (size_t part = links.size(); part-- > 0;)
      if (links[part].fusedInto)
        flow.parts[part].wave = flow.parts[*links[part].fusedInto].wave;
  }

  /// Each wave stores to one buffer, which is free again after the last wave that reads it.
  llvm::DenseMap<NodeId, Access> allocateSlots() {
    std::map<unsigned, std::vector<NodeId>> spilled;
    std::map<unsigned, unsigned> lastReader;
    for (auto [part, own] : llvm::zip(flow.parts, links)) {
      for (NodeId id : own.nodes)
        if (leaves[id] && nodes[id].kind != Node::Store && !own.fusedInto)
          spilled[part.wave].push_back(id);
      for (unsigned operand : own.operands)
        if (unsigned &reader = lastReader[flow.parts[operand].wave]; !links[operand].fusedInto)
          reader = std::max(reader, part.wave);
    }
    llvm::DenseMap<NodeId, Access> slots;
    std::map<unsigned, unsigned> busyUntil;
    for (auto &[wave, values] : spilled) {
      auto idle = llvm::find_if(busyUntil, [now = wave](auto entry) { return entry.second < now; });
      const unsigned buffer = idle == busyUntil.end() ? flow.addTemporary(0) : idle->first;
      const bool isShared = wave < firstRepeated && lastReader[wave] >= firstRepeated;
      busyUntil[buffer] = isShared ? UINT_MAX : lastReader[wave];
      llvm::sort(values, [&](NodeId a, NodeId b) {
        return std::tie(nodes[a].pass, nodes[a].indices[0], a) <
               std::tie(nodes[b].pass, nodes[b].indices[0], b);
      });
      unsigned words = 0;
      for (NodeId id : values)
        slots[id] = {buffer, std::exchange(words, words + flow.network.lanes), {}};
      flow.network.buffers[buffer].words = std::max(flow.network.buffers[buffer].words, words);
    }
    return slots;
  }

  void spill(const llvm::DenseMap<NodeId, Access> &slots) {
    auto access = [&](Node::Kind kind, NodeId value, unsigned part, Access slot) {
      Node node;
      node.kind = kind;
      if (kind == Node::Store)
        node.operands = {value};
      node.access = std::move(slot);
      node.pass = part;
      std::tie(node.stage, node.loc, node.indices) =
          std::tie(nodes[value].stage, nodes[value].loc, nodes[value].indices);
      return flow.append(std::move(node));
    };
    llvm::DenseMap<NodeId, Access> stored;
    llvm::DenseMap<std::pair<NodeId, unsigned>, NodeId> loaded;
    flow.rewrite([&](NodeId old, Node node) {
      const unsigned part = node.pass;
      for (NodeId &operand : node.operands)
        if (!isFused(operand, part)) {
          auto [entry, isNew] = loaded.try_emplace({operand, part});
          if (isNew)
            entry->second = access(Node::Load, operand, part, stored.at(operand));
          operand = entry->second;
        }
      const NodeId id = flow.append(std::move(node));
      if (auto slot = slots.find(old); slot != slots.end())
        access(Node::Store, id, part, stored[id] = slot->second);
      return id;
    });
  }

  Dataflow &flow;
  const std::vector<Node> &nodes;
  unsigned widest;
  /// The waves from this one on run in every round. They read what earlier waves left for them.
  unsigned firstRepeated = 0;
  /// For each part.
  std::vector<Links> links;
  /// For each node, whether it is a store or a later part uses it.
  std::vector<bool> leaves;
  llvm::IntEqClasses blocks;
};

} // namespace

void cutIntoWaves(Dataflow &flow, unsigned widest) { WaveCutter(flow, widest).run(); }

} // namespace bfly
