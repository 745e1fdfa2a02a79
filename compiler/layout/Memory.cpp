// Builds vectors from words in any order, by as few loads and shuffles as it can.

#include "layout/Memory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <numeric>

namespace bfly {
namespace {

/// Loads vectors from one polynomial in memory, each at most once.
class Reader {
public:
  Reader(NodeBuilder &builder, unsigned buffer, unsigned offset, const Order &words)
      : builder(builder), buffer(buffer), offset(offset), words(words) {}

  /// `wanted` has the word for each lane, or -1 for a lane that may hold anything.
  NodeId gather(llvm::ArrayRef<int64_t> wanted, unsigned base) {
    const int64_t lanes = builder.lanes, last = static_cast<int64_t>(words.size()) - lanes;
    Interval span = Interval::none();
    int64_t start = 0;
    for (auto [lane, word] : llvm::enumerate(wanted))
      if (word >= 0) {
        span = hull(span, {word, word});
        start = word - static_cast<int64_t>(lane);
      }
    if (span.empty())
      return zero;
    // One load does if the words are near each other, best of all with each in its own lane.
    start = std::clamp<int64_t>(start, 0, last);
    const bool near = Interval{start, start + lanes - 1}.contains(span);
    std::vector<Source> sources(lanes);
    for (auto [source, word] : llvm::zip(sources, wanted))
      if (word >= 0) {
        const int64_t first = near ? start : std::min(word - word % lanes, last);
        source = {loadAt(first), static_cast<unsigned>(word - first)};
      }
    return pick(builder, std::move(sources), base);
  }

private:
  NodeId loadAt(unsigned first) {
    auto [entry, isNew] = loads.try_emplace(first);
    if (isNew) {
      entry->second = load(builder, buffer, offset + first, 0);
      builder[entry->second].indices = llvm::ArrayRef(words).slice(first, builder.lanes);
    }
    return entry->second;
  }

  NodeBuilder &builder;
  unsigned buffer;
  unsigned offset;
  const Order &words;
  std::map<unsigned, NodeId> loads;
};

} // namespace

NodeId pick(NodeBuilder &builder, std::vector<Source> sources, unsigned base) {
  llvm::SmallSetVector<NodeId, 4> nodes;
  bool inPlace = true;
  for (auto [lane, source] : llvm::enumerate(sources))
    if (source.node != zero) {
      nodes.insert(source.node);
      inPlace &= source.lane == lane;
    }
  if (nodes.empty())
    return zero;
  NodeId result = nodes[0];
  if (nodes.size() == 1 && inPlace)
    return result;
  for (NodeId next : nodes.getArrayRef().drop_front(nodes.size() > 1)) {
    const NodeId merged = builder.add(Node::Shuffle, {result, next}, base);
    for (auto [lane, source] : llvm::enumerate(sources)) {
      const bool taken = source.node == result || source.node == next;
      builder[merged].mask.push_back(
          !taken ? lane : source.lane + (source.node == result ? 0 : builder.lanes));
      if (taken)
        source = {merged, static_cast<unsigned>(lane)};
    }
    result = merged;
  }
  return result;
}

std::vector<Source> sourcesIn(const Vectors &value, const Step &step) {
  std::vector<Source> sources(step.length);
  for (auto [base, node] : value)
    for (auto [lane, index] : llvm::enumerate(indicesOf(step.lanes, base)))
      sources[index] = {node, static_cast<unsigned>(lane)};
  return sources;
}

llvm::SmallVector<Overlap, 4> overlapsOf(const Ring &ring) {
  const unsigned n = ring.n, half = n / 2;
  const Overlap low{0, false, 0, n};
  if (ring.isBinomial())
    return {low, {n, ring.kind == RingKind::Negacyclic, 0, n}};
  // Here x^(n+j) = x^j + x^(j+1).
  if (ring.kind == RingKind::Prime)
    return {low, {n, false, 0, n}, {n - 1, false, 1, n}};
  // And here x^(n+j) = x^(half+j) - x^j, and x^(n+half+j) = -x^j.
  return {low, {half, false, half, n}, {n, true, 0, half}, {n + half, true, 0, half}};
}

NodeId load(NodeBuilder &builder, unsigned buffer, unsigned offset, unsigned base) {
  const NodeId id = builder.add(Node::Load, {}, base);
  builder[id].access = {buffer, offset, {}};
  return id;
}

void store(NodeBuilder &builder, NodeId value, unsigned buffer, unsigned offset, unsigned base) {
  const NodeId id = builder.add(Node::Store, value, base);
  builder[id].access = {buffer, offset, {}};
}

Vectors expandRead(NodeBuilder &builder) {
  const Step &step = builder.step;
  std::vector<int64_t> wordOf(step.length, -1);
  for (auto [word, index] : llvm::enumerate(*step.words))
    wordOf[index] = word;
  Reader reader(builder, step.buffer, step.offset, *step.words);
  Vectors result;
  for (unsigned base : basesOf(step.lanes, step.length)) {
    llvm::SmallVector<int64_t, 32> wanted;
    for (unsigned index : indicesOf(step.lanes, base))
      wanted.push_back(wordOf[index]);
    result.set(base, reader.gather(wanted, base));
  }
  return result;
}

void expandWrite(NodeBuilder &builder, const Vectors &polynomial) {
  const Step &step = builder.step;
  const std::vector<Buffer> &buffers = builder.flow.network.buffers;
  Vectors value = polynomial;
  for (const unsigned base : basesOf(step.lanes, step.length))
    if (!value.contains(base))
      value[base] = builder.constant([](unsigned) { return 0; }, base);
  const std::vector<Source> sourceOf = sourcesIn(value, step);

  std::vector<unsigned> firsts = basesOf(standardLanes(step.lanes.size()), step.words->size());
  // A packed store cannot start inside a byte, so the last one is short, and overlaps no other.
  if (buffers[step.buffer].packing)
    firsts.back() = llvm::alignTo(firsts.back(), builder.lanes);
  for (const unsigned first : firsts) {
    std::vector<unsigned> indices =
        llvm::ArrayRef(*step.words).drop_front(first).take_front(builder.lanes);
    indices.resize(builder.lanes, unsigned{indices.back()});
    NodeId vector = value.get(indices[0]);
    const size_t start = builder.flow.network.nodes.size();
    if (vector == zero || indices != indicesOf(step.lanes, indices[0])) {
      std::vector<Source> sources;
      sources.reserve(indices.size());
      for (unsigned index : indices)
        sources.push_back(sourceOf[index]);
      vector = pick(builder, std::move(sources), 0);
    }
    // Another result may need the same value in another range.
    if (buffers[1].kind == Buffer::Output) {
      vector = builder.add(Node::Copy, vector, 0);
      builder[vector].role = Node::Rescale;
    }
    store(builder, vector, step.buffer, step.offset + first, 0);
    for (Node &node : llvm::drop_begin(builder.flow.network.nodes, start))
      node.indices = indices;
  }
}

Vectors expandPad(NodeBuilder &builder, const Vectors &value, unsigned length) {
  const unsigned rest = length % builder.lanes, tail = length - rest;
  Vectors result = value;
  if (rest == 0)
    return result;
  const NodeId last = result.extract(length - builder.lanes).mapped();
  std::vector<Source> sources(builder.lanes);
  for (unsigned lane = 0; lane < rest; ++lane)
    sources[lane] = {last, builder.lanes - rest + lane};
  result[tail] = builder.scale(
      pick(builder, std::move(sources), tail), [&](unsigned index) { return index < length; },
      tail);
  return result;
}

/// The overlaps do not line up with the vectors, so the product goes to memory and is loaded again.
Vectors expandFold(NodeBuilder &builder, const Vectors &value, const Ring &ring) {
  Order words(llvm::alignTo(2 * ring.n, builder.lanes));
  std::iota(words.begin(), words.end(), 0);
  const unsigned buffer = builder.flow.addTemporary(words.size());
  for (unsigned base = 0; base < words.size(); base += builder.lanes)
    store(builder, builder.materialise(value, base), buffer, base, base);

  builder.beginStep();
  Vectors result;
  for (unsigned base : basesOf(builder.step.lanes, ring.n)) {
    NodeId total = zero;
    for (const Overlap &overlap : overlapsOf(ring)) {
      auto applies = [&](unsigned index) { return overlap.first <= index && index < overlap.end; };
      llvm::SmallVector<int64_t, 32> wanted;
      for (unsigned index = base; index < base + builder.lanes; ++index)
        wanted.push_back(applies(index) ? int64_t{index} + overlap.shift : -1);
      NodeId term = Reader(builder, buffer, 0, words).gather(wanted, base);
      if (llvm::is_contained(wanted, -1))
        term = builder.scale(term, applies, base);
      total = overlap.negative ? builder.minus(total, term, base) : builder.plus(total, term, base);
    }
    result[base] = total;
  }
  return result;
}

} // namespace bfly
