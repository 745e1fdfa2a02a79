#include "emit/schedule/Tiles.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

constexpr unsigned none = UINT_MAX;
/// A larger group would have too many partial results, if it made each as early as it could.
constexpr size_t largestSorted = 16;

bool startsLayer(const Instruction &user, const Instruction &operand) {
  if (user.kind == Instruction::Store)
    return false;
  const bool mixes = !user.leads && user.kind == Instruction::Shuffle && user.operands.size() == 2;
  return user.stage != operand.stage || user.leads != operand.leads || mixes;
}

/// Appends a vertex, after whatever it needs that is not there yet.
void appendWithNeeds(VertexId root, const Graph &graph, std::vector<uint8_t> &placed,
                     Sequence &sequence) {
  llvm::SmallVector<VertexId, 16> stack{root};
  while (!stack.empty()) {
    const VertexId id = stack.back();
    const auto *missing = llvm::find_if(graph.needs[id], [&](VertexId v) { return !placed[v]; });
    if (missing != graph.needs[id].end()) {
      stack.push_back(*missing);
      continue;
    }
    stack.pop_back();
    if (!std::exchange(placed[id], true))
      sequence.push_back(id);
  }
}

} // namespace

Tiler::Tiler(const Graph &graph, bool descending)
    : graph(graph), layers(graph.size()), groupOf(graph.size(), none) {
  findLayers();
  findGroups();
  sortGroups(descending);
  sortMembers();

  producers.resize(groups.size());
  siblings.resize(groups.size());
  std::vector<unsigned> lastReader(graph.size(), none);
  for (auto [number, group] : llvm::enumerate(groups))
    for (VertexId input : group.inputs) {
      if (groupOf[input] != none)
        producers[number].push_back(groupOf[input]);
      if (unsigned other = std::exchange(lastReader[input], number); other != none)
        siblings[number].push_back(other);
    }
}

/// Each instruction is as late as its users allow, and a store goes with its value.
void Tiler::findLayers() {
  const std::vector<Instruction> &body = graph.loop.body;
  for (VertexId id = graph.size(); id-- > 0;)
    for (VertexId operand : graph[id].inputs())
      if (graph[operand].isScheduled())
        layers[operand] =
            std::max(layers[operand], layers[id] + startsLayer(body[id], body[operand]));
  for (VertexId id = 0; id < graph.size(); ++id)
    if (graph[id].role == Vertex::Store)
      layers[id] = layers[graph[id].operands[0]];
}

void Tiler::findGroups() {
  llvm::IntEqClasses classes(graph.size());
  std::vector<VertexId> lastReader(graph.size(), noVertex);
  for (VertexId id = 0; id < graph.size(); ++id)
    for (VertexId operand : graph[id].inputs()) {
      if (graph[operand].role == Vertex::Constant)
        continue;
      const VertexId reader = std::exchange(lastReader[operand], id);
      for (VertexId other : {operand, reader})
        if (other != noVertex && graph[other].isScheduled() && layers[other] == layers[id])
          classes.join(id, other);
    }

  for (VertexId id = 0; id < graph.size(); ++id) {
    if (!graph[id].isScheduled())
      continue;
    const VertexId leader = classes.findLeader(id);
    if (leader == id) {
      groupOf[id] = groups.size();
      groups.push_back({layers[id], {}, {}});
    }
    Group &group = groups[groupOf[id] = groupOf[leader]];
    group.members.push_back(id);
    for (VertexId operand : graph[id].inputs())
      if (graph[operand].role != Vertex::Constant && groupOf[operand] != groupOf[id] &&
          !llvm::is_contained(group.inputs, operand))
        group.inputs.push_back(operand);
  }
}

/// A layer makes its values in the order in which the next reads them, so that each has the most
/// time to arrive.
void Tiler::sortGroups(bool descending) {
  std::vector<unsigned> order(groups.size()), firstUse(groups.size(), none);
  std::iota(order.begin(), order.end(), 0);
  llvm::sort(order, [&](unsigned a, unsigned b) { return groups[a].layer < groups[b].layer; });
  unsigned uses = 0;
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    const unsigned layer = groups[*begin].layer;
    end = std::find_if(begin, order.end(), [&](unsigned g) { return groups[g].layer != layer; });
    firstGroups.resize(layer + 1, begin - order.begin());
    std::sort(begin, end, [&](unsigned a, unsigned b) {
      return std::pair(firstUse[a], descending ? b : a) <
             std::pair(firstUse[b], descending ? a : b);
    });
    for (unsigned group : llvm::make_range(begin, end))
      for (VertexId input : groups[group].inputs)
        if (groupOf[input] != none)
          firstUse[groupOf[input]] = std::min(firstUse[groupOf[input]], uses++);
  }
  firstGroups.push_back(groups.size());

  std::vector<Group> sorted;
  for (unsigned group : order) {
    for (VertexId member : groups[group].members)
      groupOf[member] = sorted.size();
    sorted.push_back(std::move(groups[group]));
  }
  groups = std::move(sorted);
}

/// The older of two instructions wins a port, so the one with more to follow it goes first.
void Tiler::sortMembers() {
  std::vector<int> before(graph.size()), after(graph.size());
  auto latency = [&](VertexId id) { return graph[id].multiplies() ? 3 : 1; };
  for (Group &group : groups) {
    if (group.members.size() > largestSorted)
      continue;
    for (VertexId id : group.members)
      for (VertexId need : graph.needs[id])
        if (groupOf[need] == groupOf[id])
          before[id] = std::max(before[id], before[need] + latency(need));
    for (VertexId id : llvm::reverse(group.members)) {
      after[id] += latency(id);
      for (VertexId need : graph.needs[id])
        if (groupOf[need] == groupOf[id])
          after[need] = std::max(after[need], after[id]);
    }
    llvm::sort(group.members, [&](VertexId a, VertexId b) {
      return std::tuple(before[a], -after[a], a) < std::tuple(before[b], -after[b], b);
    });
  }
}

std::vector<Tiler::Tile> Tiler::tilesOf(unsigned begin, unsigned end) const {
  const unsigned first = firstGroups[begin], count = firstGroups[end] - first;
  llvm::IntEqClasses classes(count);
  for (unsigned group = 0; group < count; ++group)
    for (unsigned other :
         llvm::concat<const unsigned>(producers[first + group], siblings[first + group]))
      if (other >= first && other - first < count)
        classes.join(group, other - first);
  classes.compress();

  std::vector<Tile> tiles(classes.getNumClasses());
  // The inputs that each tile has had so far in its current layer.
  std::vector<unsigned> inputs(tiles.size());
  for (unsigned index = 0; index < count; ++index) {
    const Group &group = groups[first + index];
    Tile &tile = tiles[classes[index]];
    unsigned &width = inputs[classes[index]];
    if (!tile.groups.empty() && groups[tile.groups.back()].layer != group.layer)
      width = 0;
    width += std::max<size_t>(group.inputs.size(), 1);
    tile.width = std::max(tile.width, width);
    tile.size += group.members.size();
    tile.groups.push_back(first + index);
  }
  return tiles;
}

Tiling Tiler::tilingFor(unsigned width, bool fromLast) const {
  const unsigned count = firstGroups.size() - 1;
  Tiling tiling{{count, {false, width, 0}}, false, std::vector<int>(groups.size())};
  auto widest = [&](unsigned a, unsigned b) {
    unsigned result = 0;
    for (const Tile &tile : tilesOf(std::min(a, b), std::max(a, b) + 1))
      result = std::max(result, tile.width);
    return result;
  };
  auto layerAt = [&](unsigned step) { return fromLast ? step : count - 1 - step; };
  for (unsigned start = 0, step = 1; step < count; ++step)
    if (widest(layerAt(start), layerAt(step)) > width) {
      tiling.layers[std::max(layerAt(step - 1), layerAt(step))].endsBand = true;
      start = step;
    }
  return tiling;
}

/// For each group, when it is due. Only the order of these times matters.
std::vector<int> Tiler::timesOf(const Tiling &tiling) const {
  std::vector<Tile> tiles;
  std::vector<unsigned> spans, tileOf(groups.size()), roots;
  for (unsigned begin = 0, end = 1; begin < tiling.layers.size(); begin = end++) {
    while (end < tiling.layers.size() && !tiling.layers[end].endsBand)
      ++end;
    const Tiling::Layer &band = tiling.layers[begin];
    const size_t first = tiles.size();
    for (Tile &tile : tilesOf(begin, end))
      if (tiles.size() > first && tiles.back().width + tile.width <= band.abreast) {
        llvm::append_range(tiles.back().groups, tile.groups);
        tiles.back().width += tile.width;
        tiles.back().size += tile.size;
      } else {
        tiles.push_back(std::move(tile));
      }
    for (size_t number = first; number < tiles.size(); ++number) {
      Tile &tile = tiles[number];
      llvm::sort(tile.groups, [&](unsigned a, unsigned b) {
        return std::pair(groups[b].layer, a) < std::pair(groups[a].layer, b);
      });
      for (unsigned group : tile.groups)
        tileOf[group] = number;
      spans.push_back(tile.size * std::max(band.staggered, tile.width) / tile.width);
      roots.insert(tiling.breadthFirst ? roots.begin() + (number - first) : roots.end(), number);
    }
  }

  // A tile that overlaps others falls behind where it would overtake a group that it needs.
  std::vector<int> times(groups.size()), ends(groups.size());
  std::vector<bool> visited(tiles.size());
  int clock = 0;
  auto visit = [&](auto &self, unsigned number) -> void {
    if (visited[number])
      return;
    visited[number] = true;
    const Tile &tile = tiles[number];
    for (unsigned group : tile.groups)
      for (unsigned producer : producers[group])
        self(self, tileOf[producer]);
    int64_t start = clock, done = 0;
    auto now = [&] { return static_cast<int>(start + done * spans[number] / tile.size); };
    for (unsigned group : tile.groups) {
      for (unsigned producer : producers[group])
        start += std::max(ends[producer] - now(), 0);
      times[group] = now() + tiling.delays[group];
      done += groups[group].members.size();
      ends[group] = now();
    }
    clock += static_cast<int>(tile.size);
  };
  for (unsigned root : roots)
    visit(visit, root);
  return times;
}

Sequence Tiler::order(const Tiling &tiling) const {
  const std::vector<int> times = timesOf(tiling);
  std::vector<std::pair<int, unsigned>> due;
  due.reserve(groups.size());
  for (auto [group, time] : llvm::enumerate(times))
    due.emplace_back(time, group);
  std::sort(due.begin(), due.end());

  Sequence sequence;
  sequence.reserve(graph.size());
  std::vector<uint8_t> placed(graph.size());
  for (auto [time, group] : due)
    for (VertexId member : groups[group].members)
      appendWithNeeds(member, graph, placed, sequence);
  return sequence;
}

} // namespace bfly
