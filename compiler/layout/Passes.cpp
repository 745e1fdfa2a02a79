// Fuses steps, gives each its depth, and puts a store and a load wherever a value changes depth.

#include "layout/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace bfly {
namespace {

constexpr int64_t mostVectorsInOneBlock = 32;

class PassCutter {
public:
  PassCutter(Dataflow &flow, unsigned widest)
      : flow(flow), nodes(flow.network.nodes), widest(widest), links(flow.steps.size()),
        escapes(nodes.size()), blocks(nodes.size()) {
    for (auto [id, node] : llvm::enumerate(nodes)) {
      Links &step = links[node.step];
      step.nodes.push_back(id);
      escapes[id] = node.kind == Node::Store;
      for (NodeId operand : node.operands)
        if (unsigned source = nodes[operand].step; source != node.step) {
          escapes[operand] = true;
          if (step.operands.insert(source))
            ++links[source].users;
        }
    }
  }

  void run() {
    for (unsigned step = 0; step < links.size(); ++step)
      fuse(step);
    setDepths();
    if (readEarly())
      setDepths();
    spill(allocateSlots());
  }

private:
  struct Links {
    std::vector<NodeId> nodes;
    llvm::SmallSetVector<unsigned, 2> operands;
    unsigned users = 0;
    /// The step that takes its results in registers, if one does.
    std::optional<unsigned> fusedInto;
    /// The most results that one block has.
    unsigned width = 0;
    /// Whether it is a level, or a level is fused into it.
    bool transforms = false;
  };

  bool isFused(NodeId operand, unsigned user) const {
    return nodes[operand].step == user || links[nodes[operand].step].fusedInto == user;
  }

  unsigned widthOf(unsigned step) const {
    llvm::DenseMap<NodeId, unsigned> numbers;
    llvm::IntEqClasses trial;
    auto number = [&](NodeId id) {
      const unsigned found =
          numbers.try_emplace(blocks.findLeader(id), numbers.size()).first->second;
      trial.grow(numbers.size());
      return found;
    };
    for (NodeId id : links[step].nodes)
      for (NodeId operand : nodes[id].operands)
        if (isFused(operand, step)) {
          const unsigned own = number(id);
          trial.join(own, number(operand));
        }
    llvm::DenseMap<unsigned, unsigned> results;
    unsigned width = 0;
    for (NodeId id : links[step].nodes)
      if (escapes[id])
        width = std::max(width, ++results[trial.findLeader(number(id))]);
    return width;
  }

  void fuse(unsigned step) {
    Links &own = links[step];
    auto transforms = [&](unsigned operand) { return links[operand].transforms; };
    // Two transforms at once would need twice the registers, so only the second is fused. Three
    // or more are better off in a loop.
    auto apart = llvm::to_vector(llvm::make_filter_range(own.operands, transforms));
    if (apart.size() <= 2)
      apart.truncate(apart.size() / 2);
    unsigned allowed = widest;
    for (unsigned operand : own.operands)
      if (links[operand].users == 1 && flow.steps[operand].rounds == flow.steps[step].rounds &&
          (widest == UINT_MAX || !llvm::is_contained(apart, operand))) {
        links[operand].fusedInto = step;
        allowed = std::max(allowed, links[operand].width);
      }
    if (widthOf(step) > allowed)
      for (unsigned operand : own.operands)
        if (!links[operand].operands.empty())
          links[operand].fusedInto.reset();

    own.width = widthOf(step);
    own.transforms = flow.steps[step].isLevel;
    for (unsigned operand : own.operands)
      own.transforms |= links[operand].fusedInto && transforms(operand);
    for (NodeId id : own.nodes)
      for (NodeId operand : nodes[id].operands)
        if (isFused(operand, step))
          blocks.join(id, operand);
  }

  void setDepth(ExpandedStep &step, const Links &own, std::vector<unsigned> &ready) const {
    step.depth = firstRepeated;
    for (unsigned operand : own.operands)
      step.depth = std::max(step.depth, flow.steps[operand].depth + !links[operand].fusedInto);
    for (NodeId id : own.nodes)
      if (nodes[id].loads())
        step.depth = std::max(step.depth, ready[nodes[id].access.buffer]);
    for (NodeId id : own.nodes)
      if (nodes[id].kind == Node::Store)
        ready[nodes[id].access.buffer] = step.depth + 1;
  }

  void setDepths() {
    // For each buffer, the least depth at which it may be read.
    std::vector<unsigned> ready(flow.network.buffers.size());
    unsigned last = 0;
    for (const bool repeated : {false, true}) {
      firstRepeated = repeated ? last + 1 : 0;
      for (auto [step, own] : llvm::zip(flow.steps, links))
        if ((step.rounds > 1) == repeated) {
          setDepth(step, own, ready);
          last = std::max(last, step.depth);
        }
    }
    for (const Node &node : nodes)
      if (node.kind == Node::Store && bufferOf(node).kind == Buffer::Output)
        flow.steps[node.step].depth = last;
    for (size_t step = links.size(); step-- > 0;)
      if (links[step].fusedInto)
        flow.steps[step].depth = flow.steps[*links[step].fusedInto].depth;
  }

  const Buffer &bufferOf(const Node &node) const {
    return flow.network.buffers[node.access.buffer];
  }

  /// In vector code a cache is short enough not to matter.
  bool hasOwnPace(const Buffer &buffer) const {
    return buffer.packing || (buffer.isCache && flow.network.lanes == 1);
  }

  /// Where an output that lies over an argument does not keep pace with it, the last pass would
  /// have to be one block. Unless that is small, its arguments are read before it.
  bool readEarly() {
    int64_t bytes = 0, vectors = 0;
    bool outputHasOwnPace = false;
    for (const Buffer &buffer : flow.network.buffers)
      if (buffer.kind == Buffer::Output) {
        bytes = std::max(bytes, buffer.bytes());
        outputHasOwnPace |= hasOwnPace(buffer);
      }
    unsigned last = 0;
    for (const Node &node : nodes)
      if (node.kind == Node::Store && bufferOf(node).kind == Buffer::Output) {
        ++vectors;
        last = flow.steps[node.step].depth;
      }
    bool changes = false;
    for (const Node &node : nodes)
      if (vectors > mostVectorsInOneBlock && node.kind == Node::Load &&
          bufferOf(node).kind == Buffer::Argument &&
          (outputHasOwnPace || hasOwnPace(bufferOf(node))) && flow.steps[node.step].depth == last &&
          bufferOf(node).bytesAt(node.access.offset, flow.network.lanes).lo < bytes)
        changes |= std::exchange(links[node.step].fusedInto, std::nullopt).has_value();
    return changes;
  }

  /// The steps of one depth store to one buffer, which is free again once the deepest that reads it
  /// has run.
  llvm::DenseMap<NodeId, Access> allocateSlots() {
    std::map<unsigned, std::vector<NodeId>> spilled;
    std::map<unsigned, unsigned> lastReader;
    for (auto [step, own] : llvm::zip(flow.steps, links)) {
      for (NodeId id : own.nodes)
        if (escapes[id] && nodes[id].kind != Node::Store && !own.fusedInto)
          spilled[step.depth].push_back(id);
      for (unsigned operand : own.operands)
        if (unsigned &reader = lastReader[flow.steps[operand].depth]; !links[operand].fusedInto)
          reader = std::max(reader, step.depth);
    }
    llvm::DenseMap<NodeId, Access> slots;
    std::map<unsigned, unsigned> busyUntil;
    for (auto &[depth, values] : spilled) {
      auto idle =
          llvm::find_if(busyUntil, [now = depth](auto entry) { return entry.second < now; });
      const unsigned buffer = idle == busyUntil.end() ? flow.addTemporary(0) : idle->first;
      const bool isShared = depth < firstRepeated && lastReader[depth] >= firstRepeated;
      busyUntil[buffer] = isShared ? UINT_MAX : lastReader[depth];
      llvm::sort(values, [&](NodeId a, NodeId b) {
        return std::tie(nodes[a].step, nodes[a].indices[0], a) <
               std::tie(nodes[b].step, nodes[b].indices[0], b);
      });
      unsigned words = 0;
      for (NodeId id : values)
        slots[id] = {buffer, std::exchange(words, words + flow.network.lanes), {}};
      flow.network.buffers[buffer].words = std::max(flow.network.buffers[buffer].words, words);
    }
    return slots;
  }

  void spill(const llvm::DenseMap<NodeId, Access> &slots) {
    auto access = [&](Node::Kind kind, NodeId value, unsigned step, Access slot) {
      Node node;
      node.kind = kind;
      node.word = nodes[value].word;
      if (kind == Node::Store)
        node.operands = {value};
      node.access = std::move(slot);
      node.step = step;
      std::tie(node.stage, node.loc, node.indices) =
          std::tie(nodes[value].stage, nodes[value].loc, nodes[value].indices);
      return flow.append(std::move(node));
    };
    llvm::DenseMap<NodeId, Access> stored;
    llvm::DenseMap<std::pair<NodeId, unsigned>, NodeId> loaded;
    flow.rewrite([&](NodeId old, Node node) {
      const unsigned step = node.step;
      for (NodeId &operand : node.operands)
        if (!isFused(operand, step)) {
          auto [entry, isNew] = loaded.try_emplace({operand, step});
          if (isNew)
            entry->second = access(Node::Load, operand, step, stored.at(operand));
          operand = entry->second;
        }
      const NodeId id = flow.append(std::move(node));
      if (auto slot = slots.find(old); slot != slots.end())
        access(Node::Store, id, step, stored[id] = slot->second);
      return id;
    });
  }

  Dataflow &flow;
  const std::vector<Node> &nodes;
  unsigned widest;
  /// The steps from this depth on run in every round. They read what earlier ones left for them.
  unsigned firstRepeated = 0;
  /// For each step.
  std::vector<Links> links;
  /// For each node, whether it is a store or a later step uses it.
  std::vector<bool> escapes;
  llvm::IntEqClasses blocks;
};

} // namespace

void cutIntoPasses(Dataflow &flow, unsigned widest) { PassCutter(flow, widest).run(); }

} // namespace bfly
