// Finds the layers and bundles of a body, and orders its tiles for a given tiling.

#include "codegen/schedule/Tiles.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

constexpr unsigned none = UINT_MAX;
/// A larger bundle would have too many partial results, if it made each as early as it could.
constexpr size_t largestSorted = 16;
/// Only the order within a bundle rests on this, so the least latency of any core will do.
constexpr int multiplyLatency = 3;

bool startsLayer(const Instruction &user, const Instruction &operand) {
  if (user.kind == Instruction::Store)
    return false;
  const bool mixes =
      !user.computes && user.kind == Instruction::Shuffle && user.operands.size() == 2;
  return user.stage != operand.stage || user.computes != operand.computes || mixes;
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
    : graph(graph), layers(graph.size()), bundleOf(graph.size(), none) {
  findLayers();
  findBundles();
  sortBundles(descending);
  sortMembers();

  producers.resize(bundles.size());
  siblings.resize(bundles.size());
  std::vector<unsigned> lastReader(graph.size(), none);
  for (auto [number, bundle] : llvm::enumerate(bundles))
    for (VertexId input : bundle.inputs) {
      if (bundleOf[input] != none)
        producers[number].push_back(bundleOf[input]);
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

void Tiler::findBundles() {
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
      bundleOf[id] = bundles.size();
      bundles.push_back({layers[id], {}, {}});
    }
    Bundle &bundle = bundles[bundleOf[id] = bundleOf[leader]];
    bundle.members.push_back(id);
    for (VertexId operand : graph[id].inputs())
      if (graph[operand].role != Vertex::Constant && bundleOf[operand] != bundleOf[id] &&
          !llvm::is_contained(bundle.inputs, operand))
        bundle.inputs.push_back(operand);
  }
}

/// A layer makes its values in the order in which the next reads them, so that each has the most
/// time to arrive.
void Tiler::sortBundles(bool descending) {
  std::vector<unsigned> order(bundles.size()), firstUse(bundles.size(), none);
  std::iota(order.begin(), order.end(), 0);
  llvm::sort(order, [&](unsigned a, unsigned b) { return bundles[a].layer < bundles[b].layer; });
  unsigned uses = 0;
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    const unsigned layer = bundles[*begin].layer;
    end = std::find_if(begin, order.end(), [&](unsigned g) { return bundles[g].layer != layer; });
    firstBundles.resize(layer + 1, begin - order.begin());
    std::sort(begin, end, [&](unsigned a, unsigned b) {
      return std::pair(firstUse[a], descending ? b : a) <
             std::pair(firstUse[b], descending ? a : b);
    });
    for (unsigned bundle : llvm::make_range(begin, end))
      for (VertexId input : bundles[bundle].inputs)
        if (bundleOf[input] != none)
          firstUse[bundleOf[input]] = std::min(firstUse[bundleOf[input]], uses++);
  }
  firstBundles.push_back(bundles.size());

  std::vector<Bundle> sorted;
  for (unsigned bundle : order) {
    for (VertexId member : bundles[bundle].members)
      bundleOf[member] = sorted.size();
    sorted.push_back(std::move(bundles[bundle]));
  }
  bundles = std::move(sorted);
}

/// The older of two instructions wins a port, so the one with more to follow it goes first.
void Tiler::sortMembers() {
  std::vector<int> before(graph.size()), after(graph.size());
  auto latency = [&](VertexId id) { return graph[id].multiplies ? multiplyLatency : 1; };
  for (Bundle &bundle : bundles) {
    if (bundle.members.size() > largestSorted)
      continue;
    for (VertexId id : bundle.members)
      for (VertexId need : graph.needs[id])
        if (bundleOf[need] == bundleOf[id])
          before[id] = std::max(before[id], before[need] + latency(need));
    for (VertexId id : llvm::reverse(bundle.members)) {
      after[id] += latency(id);
      for (VertexId need : graph.needs[id])
        if (bundleOf[need] == bundleOf[id])
          after[need] = std::max(after[need], after[id]);
    }
    llvm::sort(bundle.members, [&](VertexId a, VertexId b) {
      return std::tuple(before[a], -after[a], a) < std::tuple(before[b], -after[b], b);
    });
  }
}

std::vector<Tiler::Tile> Tiler::tilesOf(unsigned begin, unsigned end) const {
  const unsigned first = firstBundles[begin], count = firstBundles[end] - first;
  llvm::IntEqClasses classes(count);
  for (unsigned bundle = 0; bundle < count; ++bundle)
    for (unsigned other :
         llvm::concat<const unsigned>(producers[first + bundle], siblings[first + bundle]))
      if (other >= first && other - first < count)
        classes.join(bundle, other - first);
  classes.compress();

  std::vector<Tile> tiles(classes.getNumClasses());
  // The inputs that each tile has had so far in its current layer.
  std::vector<unsigned> inputs(tiles.size());
  for (unsigned index = 0; index < count; ++index) {
    const Bundle &bundle = bundles[first + index];
    Tile &tile = tiles[classes[index]];
    unsigned &width = inputs[classes[index]];
    if (!tile.bundles.empty() && bundles[tile.bundles.back()].layer != bundle.layer)
      width = 0;
    width += std::max<size_t>(bundle.inputs.size(), 1);
    tile.width = std::max(tile.width, width);
    tile.size += bundle.members.size();
    tile.bundles.push_back(first + index);
  }
  return tiles;
}

Tiling Tiler::tilingFor(unsigned width, bool fromLast) const {
  const unsigned count = firstBundles.size() - 1;
  Tiling tiling{{count, {false, width, 0}}, false, std::vector<int>(bundles.size())};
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

/// For each bundle, when it is due. Only the order of these times matters.
std::vector<int> Tiler::timesOf(const Tiling &tiling) const {
  std::vector<Tile> tiles;
  std::vector<unsigned> spans, tileOf(bundles.size()), roots;
  for (unsigned begin = 0, end = 1; begin < tiling.layers.size(); begin = end++) {
    while (end < tiling.layers.size() && !tiling.layers[end].endsBand)
      ++end;
    const Tiling::Layer &band = tiling.layers[begin];
    const size_t first = tiles.size();
    for (Tile &tile : tilesOf(begin, end))
      if (tiles.size() > first && tiles.back().width + tile.width <= band.abreast) {
        llvm::append_range(tiles.back().bundles, tile.bundles);
        tiles.back().width += tile.width;
        tiles.back().size += tile.size;
      } else {
        tiles.push_back(std::move(tile));
      }
    for (size_t number = first; number < tiles.size(); ++number) {
      Tile &tile = tiles[number];
      llvm::sort(tile.bundles, [&](unsigned a, unsigned b) {
        return std::pair(bundles[b].layer, a) < std::pair(bundles[a].layer, b);
      });
      for (unsigned bundle : tile.bundles)
        tileOf[bundle] = number;
      spans.push_back(tile.size * std::max(band.staggered, tile.width) / tile.width);
      roots.insert(tiling.breadthFirst ? roots.begin() + (number - first) : roots.end(), number);
    }
  }

  // A tile that overlaps others falls behind where it would overtake a bundle that it needs.
  std::vector<int> times(bundles.size()), ends(bundles.size());
  std::vector<bool> visited(tiles.size());
  int clock = 0;
  auto visit = [&](auto &self, unsigned number) -> void {
    if (visited[number])
      return;
    visited[number] = true;
    const Tile &tile = tiles[number];
    for (unsigned bundle : tile.bundles)
      for (unsigned producer : producers[bundle])
        self(self, tileOf[producer]);
    int64_t start = clock, done = 0;
    auto now = [&] { return static_cast<int>(start + done * spans[number] / tile.size); };
    for (unsigned bundle : tile.bundles) {
      for (unsigned producer : producers[bundle])
        start += std::max(ends[producer] - now(), 0);
      times[bundle] = now() + tiling.delays[bundle];
      done += bundles[bundle].members.size();
      ends[bundle] = now();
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
  due.reserve(bundles.size());
  for (auto [bundle, time] : llvm::enumerate(times))
    due.emplace_back(time, bundle);
  std::sort(due.begin(), due.end());

  Sequence sequence;
  sequence.reserve(graph.size());
  std::vector<uint8_t> placed(graph.size());
  for (auto [time, bundle] : due)
    for (VertexId member : bundles[bundle].members)
      appendWithNeeds(member, graph, placed, sequence);
  return sequence;
}

} // namespace bfly
