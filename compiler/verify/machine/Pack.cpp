// Groups the live nodes by instruction and operation, and gathers the operands of each group.

#include "verify/machine/Pack.h"

#include "verify/machine/Vector.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace bfly::verify {
namespace {

class Packer {
public:
  Packer(const Trace &trace, const Contract &contract)
      : trace(trace), graph(*trace.graph), contract(contract), places(graph.size()) {}

  Packed run();

private:
  std::vector<std::vector<NodeId>> group(const std::vector<bool> &isLive) const;
  uint32_t append(Step step, unsigned lanes);
  Step access(Step::Kind kind, unsigned region, uint64_t word, unsigned lanes);
  uint32_t vectorOf(ArrayRef<NodeId> ids);
  uint32_t constantsOf(ArrayRef<NodeId> ids);
  void loadInputs(unsigned lanes);
  void compute(ArrayRef<NodeId> ids);

  const Trace &trace;
  const Graph &graph;
  const Contract &contract;
  Program program;
  std::vector<std::optional<Origin>> places;
  /// For each vector register, its lanes.
  std::vector<unsigned> sizes;
  /// By the bytes of their nodes.
  StringMap<uint32_t> vectors;
  uint32_t source = 0;
};

/// In an order that has operands first.
std::vector<std::vector<NodeId>> Packer::group(const std::vector<bool> &isLive) const {
  // How many nodes of its own instruction a node waits for.
  std::vector<unsigned> depths(graph.size());
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node &node = graph[id];
    if (!isLive[id] || node.uses().empty())
      continue;
    for (const NodeId operand : node.uses())
      if (graph[operand].time == node.time && !graph[operand].uses().empty())
        depths[id] = std::max(depths[id], depths[operand] + 1);
    if (node.kind != Node::High)
      ids.push_back(id);
  }
  auto keyOf = [&](NodeId id) {
    return std::tuple(graph[id].time, depths[id], graph[id].kind, graph[id].op);
  };
  sort(ids, [&](NodeId x, NodeId y) { return std::pair(keyOf(x), x) < std::pair(keyOf(y), y); });

  std::vector<std::vector<NodeId>> groups;
  for (const NodeId id : ids) {
    if (groups.empty() || keyOf(groups.back()[0]) != keyOf(id) ||
        groups.back().size() == (graph[id].isDouble() ? maxLanes / 2 : maxLanes))
      groups.emplace_back();
    groups.back().push_back(id);
  }
  return groups;
}

/// Gives the step a new register for its result.
uint32_t Packer::append(Step step, unsigned lanes) {
  step.result = sizes.size();
  step.source = source;
  sizes.push_back(lanes);
  program.vectors.emplace_back();
  program.steps.push_back(step);
  return step.result;
}

Step Packer::access(Step::Kind kind, unsigned region, uint64_t word, unsigned lanes) {
  program.scalars.push_back({word * graph.width.bytes(), int32_t(region)});
  return {.kind = kind,
          .x = uint32_t(program.scalars.size() - 1),
          .lanes = lanes,
          .width = graph.width,
          .bytes = lanes * graph.width.bytes()};
}

/// A vector with the constants among the nodes, and 0 for the others.
uint32_t Packer::constantsOf(ArrayRef<NodeId> ids) {
  Words words;
  for (const NodeId id : ids)
    words.emplace_back(graph.constant(id).value_or(0));
  sizes.push_back(ids.size());
  program.vectors.push_back({graph.width, std::move(words)});
  return sizes.size() - 1;
}

uint32_t Packer::vectorOf(ArrayRef<NodeId> ids) {
  const std::optional<Origin> first = places[ids[0]];
  if (first && sizes[first->vector] == ids.size() && all_of(enumerate(ids), [&](const auto &id) {
        return places[id.value()] == Origin{first->vector, uint32_t(id.index())};
      }))
    return first->vector;

  const auto [entry, isNew] =
      vectors.try_emplace({reinterpret_cast<const char *>(ids.data()), ids.size() * sizeof ids[0]});
  if (!isNew)
    return entry->second;
  const size_t constants = count_if(ids, [&](NodeId id) { return !places[id]; });
  const uint32_t fixed = constants != 0 ? constantsOf(ids) : 0;
  if (constants == ids.size())
    return entry->second = fixed;
  const Step step{.kind = Step::Gather,
                  .lanes = uint32_t(ids.size()),
                  .mask = uint32_t(program.origins.size())};
  for (const auto &[lane, id] : enumerate(ids))
    program.origins.push_back(places[id].value_or(Origin{fixed, uint32_t(lane)}));
  return entry->second = append(step, ids.size());
}

void Packer::loadInputs(unsigned lanes) {
  std::vector<uint32_t> firsts;
  for (const auto &[index, input] : enumerate(contract.inputs)) {
    program.regions.push_back({Region::Input, input.name, input.width, input.words()});
    firsts.push_back(sizes.size());
    for (size_t word = 0; word < input.words(); word += lanes) {
      const unsigned count = std::min<size_t>(lanes, input.words() - word);
      append(access(Step::Load, index + 1, word, count), count);
    }
  }
  for (NodeId id = 0; id < graph.size(); ++id)
    if (const Node &node = graph[id]; node.kind == Node::Input)
      places[id] = {firsts[node.operands[0]] + node.operands[1] / lanes, node.operands[1] % lanes};
}

void Packer::compute(ArrayRef<NodeId> ids) {
  const Node &first = graph[ids[0]];
  source = first.source;
  const unsigned words = first.isDouble() ? 2 : 1;
  SmallVector<NodeId, maxLanes> x, y;
  for (const NodeId id : ids) {
    append_range(x, graph[id].uses().take_front(words));
    append_range(y, graph[id].uses().take_back(words));
  }
  const Step::Kind kind = first.kind == Node::Compute      ? Step::Compute
                          : first.kind == Node::AddDoubles ? Step::AddDoubles
                                                           : Step::MultiplyPairs;
  const uint32_t result =
      append({.kind = kind, .x = vectorOf(x), .y = vectorOf(y), .op = first.op}, x.size());
  for (const auto &[index, id] : enumerate(ids))
    for (unsigned half = 0; half < words; ++half)
      places[id + half] = {result, uint32_t(index * words + half)};
}

Packed Packer::run() {
  std::vector<NodeId> roots = trace.output;
  if (trace.tested)
    roots.push_back(*trace.tested);
  const std::vector<std::vector<NodeId>> groups = group(graph.reach(roots));
  unsigned lanes = groups.empty() ? maxLanes : 1;
  for (const std::vector<NodeId> &ids : groups)
    lanes = std::max<unsigned>(lanes, bit_floor(ids.size()));

  program.quote = trace.quote;
  program.regions.push_back({Region::Output, "the output", graph.width, trace.output.size()});
  loadInputs(lanes);
  for (const std::vector<NodeId> &ids : groups)
    compute(ids);
  for (size_t word = 0; word < trace.output.size(); word += lanes) {
    const auto ids = ArrayRef(trace.output).drop_front(word).take_front(lanes);
    Step store = access(Step::Store, 0, word, ids.size());
    store.y = vectorOf(ids);
    program.steps.push_back(store);
  }
  program.steps.push_back(
      trace.tested ? Step{.kind = Step::ReturnIsZero, .x = vectorOf(*trace.tested)} : Step{});
  return {std::move(program), std::move(places)};
}

} // namespace

Packed pack(const Trace &trace, const Contract &contract) { return Packer(trace, contract).run(); }

} // namespace bfly::verify
