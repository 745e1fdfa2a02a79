#include "layout/Block.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace bfly {
namespace {

/// A polynomial within a block: each vector, by the index of its first lane in the first iteration.
using Vectors = std::map<unsigned, NodeId>;

class BlockBuilder {
public:
  BlockBuilder(unsigned active, const Ring &ring, Network &network)
      : active(active), ring(ring), network(network) {}

  void run(const Step &root, llvm::ArrayRef<Sink> sinks) {
    std::vector<const BitPositions *> orders;
    for (const Step *read : readsOf(root))
      orders.push_back(&read->positions);
    for (const Sink &sink : sinks)
      orders.push_back(&sink.positions);
    openPass(orders);

    Vectors result = expand(root);
    for (const Sink &sink : sinks)
      for (auto [base, value] : result) {
        if (NodeId plain = value; sink.factors) {
          value = scale(plain, factorsAt(*sink.factors, base), base);
          if (value != plain)
            network.nodes[value].stage = sink.stage;
        }
        NodeId store = add(Node::Store, {value}, base);
        network.nodes[store].access = access(sink.buffer, sink.positions, base);
        network.nodes[store].access.offset += sink.offset;
        for (NodeId id = network.passes.back().begin; id < store; ++id)
          if (network.nodes[id].kind == Node::Load &&
              network.nodes[id].access.offset == network.nodes[store].access.offset)
            network.nodes[store].after.push_back(id);
      }
  }

private:
  /// Idle bits that are neighbours in every order share a loop.
  void openPass(llvm::ArrayRef<const BitPositions *> orders) {
    Pass &pass = network.passes.emplace_back();
    pass.begin = pass.end = network.nodes.size();
    for (unsigned bit = 0; bit < ring.indexBits(); ++bit) {
      if (active >> bit & 1)
        continue;
      auto follows = [&](const BitPositions *p) { return (*p)[bit] == (*p)[loopBits.back()] + 1; };
      if (loopBits.empty() || !llvm::all_of(orders, follows)) {
        pass.trips.insert(pass.trips.begin(), 1);
        firstBitOfLoop.insert(firstBitOfLoop.begin(), bit);
      }
      pass.trips.front() *= 2;
      loopBits.push_back(bit);
    }
  }

  Access access(unsigned buffer, const BitPositions &positions, unsigned base) const {
    Access result{buffer, addressOf(base, positions), {}};
    for (unsigned bit : firstBitOfLoop)
      result.strides.push_back(int64_t{1} << positions[bit]);
    return result;
  }

  /// The index of each element of the current step's vector `base`.
  std::vector<unsigned> indicesAt(unsigned base) const {
    Lanes bits = step->lanes;
    bits.append(loopBits);
    std::vector<unsigned> indices(size_t{1} << bits.size());
    for (auto [element, index] : llvm::enumerate(indices))
      index = base | addressOf(element, bits);
    return indices;
  }

  std::vector<int64_t> factorsAt(llvm::ArrayRef<int64_t> table, unsigned base) const {
    std::vector<int64_t> factors;
    for (unsigned index : indicesAt(base))
      factors.push_back(table[index]);
    return factors;
  }

  NodeId add(Node::Kind kind, llvm::ArrayRef<NodeId> operands, unsigned base) {
    Node node;
    node.kind = kind;
    node.operands.assign(operands.begin(), operands.end());
    node.stage = step->stage;
    node.loc = step->loc;
    node.indices = indicesAt(base);
    return appendNode(network, std::move(node));
  }

  NodeId scale(NodeId value, std::vector<int64_t> factors, unsigned base) {
    if (llvm::all_of(factors, [](int64_t factor) { return factor == 1; }))
      return value;
    NodeId result = add(Node::Scale, {value}, base);
    network.nodes[result].factors = std::move(factors);
    return result;
  }

  /// The second copy is where the compiler may add reductions of its own.
  NodeId reduce(NodeId value, RoutineId reducer, unsigned base, llvm::SMLoc loc) {
    NodeId written = add(Node::Copy, {value}, base);
    network.nodes[written].written = reducer;
    network.nodes[written].loc = loc;
    return add(Node::Copy, {written}, base);
  }

  Vectors expand(const Step &current) {
    llvm::SmallVector<Vectors, 2> operands;
    for (const Step &operand : current.operands)
      operands.push_back(expand(operand));
    step = &current;
    switch (current.kind) {
    case Step::Read:
      return read();
    case Step::Level:
      return level(operands[0]);
    case Step::Shuffle:
      return shuffle(operands[0]);
    case Step::Product:
      return product(operands[0], operands[1]);
    default:
      break;
    }
    for (auto &[base, value] : operands[0]) {
      auto selected = [&](unsigned index) { return (*current.selected)[index]; };
      if (current.kind == Step::Scale)
        value = scale(value, factorsAt(current.factors[0], base), base);
      else if (current.kind != Step::Reduce)
        value = add(current.kind == Step::Add ? Node::Add : Node::Sub,
                    {value, operands[1].at(base)}, base);
      else if (!current.selected || llvm::any_of(indicesAt(base), selected))
        value = reduce(value, current.reducer, base, current.loc);
    }
    return operands[0];
  }

  Vectors read() {
    Vectors result;
    for (unsigned base = 0; base < ring.n; ++base) {
      if (base & ~(active & ~addressOf(~0U, step->lanes)))
        continue;
      result[base] = add(Node::Load, {}, base);
      network.nodes.back().access = access(step->buffer, step->positions, base);
    }
    return result;
  }

  Vectors level(const Vectors &in) {
    Vectors result;
    const unsigned partner = 1U << step->bit;
    for (auto [base, low] : in)
      if (!(base & partner))
        std::tie(result[base], result[base | partner]) =
            butterfly(low, in.at(base | partner), base);
    return result;
  }

  std::pair<NodeId, NodeId> butterfly(NodeId low, NodeId high, unsigned base) {
    const Butterfly &butterfly = *step->butterfly;
    // For reports, a value belongs to the first result that needs it.
    llvm::SmallVector<int, 8> half(butterfly.nodes.size(), -1);
    half[butterfly.results[1]] = 1;
    half[butterfly.results[0]] = 0;
    for (size_t index = half.size(); index-- > 0;) {
      const ResidueNode &node = butterfly.nodes[index];
      if (half[index] < 0 || node.kind == ResidueNode::Input)
        continue;
      half[node.a] = std::max(half[node.a], half[index]);
      if (node.kind == ResidueNode::Add || node.kind == ResidueNode::Sub)
        half[node.b] = std::max(half[node.b], half[index]);
    }

    llvm::SmallVector<NodeId, 8> values(half.size());
    for (auto [index, node] : llvm::enumerate(butterfly.nodes)) {
      if (half[index] < 0)
        continue;
      unsigned at = base | half[index] << step->bit;
      if (node.kind == ResidueNode::Input)
        values[index] = node.a == 0 ? low : high;
      else if (node.kind == ResidueNode::Scale)
        values[index] = scale(values[node.a], factorsAt(step->factors[index], base), at);
      else if (node.kind == ResidueNode::Reduce)
        values[index] = reduce(values[node.a], node.b, at, node.loc);
      else
        values[index] = add(node.kind == ResidueNode::Add ? Node::Add : Node::Sub,
                            {values[node.a], values[node.b]}, at);
    }
    return {values[butterfly.results[0]], values[butterfly.results[1]]};
  }

  Vectors shuffle(const Vectors &in) {
    const BitShuffle &shuffle = step->shuffle;
    Vectors result;
    auto pick = [&](llvm::ArrayRef<NodeId> operands, unsigned half, unsigned base) {
      result[base] = add(Node::Shuffle, operands, base);
      network.nodes.back().mask = shuffle.mask(half);
    };
    const unsigned entering = 1U << step->bit;
    for (auto [base, value] : in) {
      if (!shuffle.takesPair())
        pick(value, 0, base);
      else if (!(base & entering))
        for (unsigned half : {0, 1})
          pick({value, in.at(base | entering)}, half,
               base | half << step->operands[0].lanes[shuffle.from.back()]);
    }
    return result;
  }

  /// Schoolbook, with one leaf in each lane. Terms past the leaf's degree wrap around.
  Vectors product(const Vectors &a, const Vectors &b) {
    const unsigned last = (1U << step->leafBits) - 1;
    Vectors result;
    for (unsigned base : llvm::make_first_range(a)) {
      unsigned leaf = base & ~last, degree = base & last;
      std::array<llvm::SmallVector<NodeId, 8>, 2> terms;
      for (unsigned i = 0; i <= last; ++i)
        terms[i > degree].push_back(
            add(Node::Mul, {a.at(leaf | i), b.at(leaf | ((degree - i) & last))}, base));

      auto plus = [&](NodeId x, NodeId y) { return add(Node::Add, {x, y}, base); };
      auto part = [&](unsigned wraps) {
        return scale(sumOf(terms[wraps], plus), factorsAt(step->factors[wraps], base), base);
      };
      NodeId sum = part(0);
      result[base] = terms[1].empty() ? sum : plus(sum, part(1));
    }
    return result;
  }

  unsigned active;
  const Ring &ring;
  Network &network;
  /// Ascending, so that the iteration number spells them out.
  Lanes loopBits;
  Lanes firstBitOfLoop;
  const Step *step = nullptr;
};

} // namespace

std::vector<const Step *> readsOf(const Step &step) {
  if (step.kind == Step::Read)
    return {&step};
  std::vector<const Step *> reads;
  for (const Step &operand : step.operands)
    llvm::append_range(reads, readsOf(operand));
  return reads;
}

void buildBlock(const Step &root, unsigned active, llvm::ArrayRef<Sink> sinks, const Ring &ring,
                Network &network) {
  BlockBuilder(active, ring, network).run(root, sinks);
}

NodeId appendNode(Network &network, Node node) {
  node.pass = network.passes.size() - 1;
  network.nodes.push_back(std::move(node));
  return network.passes.back().end++;
}

NodeId sumOf(llvm::ArrayRef<NodeId> terms, llvm::function_ref<NodeId(NodeId, NodeId)> add) {
  if (terms.size() == 1)
    return terms[0];
  NodeId left = sumOf(terms.take_front(terms.size() / 2), add);
  return add(left, sumOf(terms.drop_front(terms.size() / 2), add));
}

} // namespace bfly
