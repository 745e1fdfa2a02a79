// Finds the classes of values that sums tie together, picks a scale for each, and adjusts the
// constants.

#include "layout/Scales.h"

#include "ir/Modular.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

class Units {
public:
  explicit Units(int64_t q) : q(q) {}

  uint32_t times(int64_t a, int64_t b) const { return b == 1 ? a : a * b % q; }
  uint32_t over(int64_t a, uint32_t b) {
    if (b == 1 || a == b)
      return b == 1 ? a : 1;
    auto [entry, isNew] = inverses.try_emplace(b);
    if (isNew)
      entry->second = invMod(b, q);
    return times(a, entry->second);
  }

private:
  int64_t q;
  llvm::DenseMap<uint32_t, uint32_t> inverses;
};

/// An operand's class changes its scale for the sake of its products only if that saves this many
/// times the multiplies that it costs. The other operands of their sums will have to follow it.
constexpr float wideMargin = 4;

/// A scale that is `ratio` times that of a class.
struct Tie {
  unsigned scaleClass = 0;
  uint32_t ratio = 1;
};

/// Values whose scales are tied together by sums. Classes that are joined form a tree, of which
/// only the root is read.
struct ScaleClass {
  Tie parent;
  /// 0 until it is chosen.
  uint32_t scale = 0;
  /// Each load and store votes for the scale in which it would need no multiply. These are the
  /// winner, and its number of votes.
  uint32_t favourite = 0;
  unsigned votes = 0;
  /// How many products take one of its values, and how many are among its values.
  unsigned uses = 0;
  unsigned products = 0;
  /// The votes that its products could satisfy. If 3 products are summed into a class with 6 votes,
  /// each of them counts 2 for the classes of its operands.
  float votesDownstream = 0;
  /// The first element of a Scale node that is in it.
  size_t source = SIZE_MAX;
  /// Whether it is one product, which waits for its users to choose its scale.
  bool waits = false;

  /// Whether any scale suits it as well as any other.
  bool isFree() const {
    return scale == 0 && votes == 0 && (waits || (source != SIZE_MAX && products == 0));
  }
};

class ScaleSolver {
public:
  ScaleSolver(Dataflow &flow, const Program &program, int64_t productFactor)
      : flow(flow), program(program), nodes(flow.network.nodes), lanes(flow.network.lanes),
        units(program.ring.q), productFactor(productFactor), ties(nodes.size() * lanes) {}

  void run() {
    forEachElement([&](const Node &node, size_t element) { ties[element] = tieOf(node, element); });
    countVotes();
    std::vector<size_t> waiting;
    forEachElement([&](const Node &node, size_t element) {
      if (node.kind == Node::Mul && mayWait(node, element))
        waiting.push_back(element);
      else if (node.kind == Node::Mul)
        chooseAround(node, element);
    });
    for (const size_t element : llvm::reverse(waiting))
      chooseAround(nodes[element / lanes], element);
    std::vector<uint32_t> scales(ties.size());
    forEachElement([&](const Node &, size_t element) { scales[element] = scaleOf(element); });
    applyScales(scales);
  }

private:
  template <typename Visit> void forEachElement(Visit visit) {
    for (auto [id, node] : llvm::enumerate(nodes))
      for (unsigned lane = 0; lane < lanes && !flow.steps[node.step].loop; ++lane)
        visit(node, id * lanes + lane);
  }

  size_t operandOf(const Node &node, unsigned k, size_t element) const {
    return size_t{node.operands[k]} * lanes + element % lanes;
  }

  Tie rooted(Tie tie) {
    const Tie parent = classes[tie.scaleClass].parent;
    if (parent.scaleClass == tie.scaleClass)
      return tie;
    const Tie root = classes[tie.scaleClass].parent = rooted(parent);
    return {root.scaleClass, units.times(tie.ratio, root.ratio)};
  }

  Tie newClass() {
    const Tie tie{static_cast<unsigned>(classes.size()), 1};
    classes.push_back({tie});
    return tie;
  }

  Tie tieOf(const Node &node, size_t element) {
    if (node.role == Node::Twiddle)
      return ties[operandOf(node, 0, element)];
    if (node.kind == Node::Load || node.kind == Node::Constant || node.kind == Node::Scale ||
        node.kind == Node::Mul)
      return newClass();
    if (node.kind == Node::Shuffle) {
      const unsigned picked = node.mask[element % lanes];
      return ties[operandOf(node, picked / lanes, picked)];
    }
    Tie tie = rooted(ties[operandOf(node, 0, element)]);
    if (node.written)
      tie.ratio = units.times(tie.ratio, program.routines[*node.written].factor);
    if (!node.factors.empty())
      tie.ratio = units.over(tie.ratio, node.factors[element % lanes]);
    // Terms that are tied already, and differently, are left for a multiply to balance.
    if (node.kind == Node::Add || node.kind == Node::Sub)
      if (const Tie other = rooted(ties[operandOf(node, 1, element)]);
          other.scaleClass != tie.scaleClass)
        classes[other.scaleClass].parent = {tie.scaleClass, units.over(tie.ratio, other.ratio)};
    return tie;
  }

  bool isAnchored(const Node &node) const {
    return (node.kind == Node::Load || node.kind == Node::Store) && flow.scales[node.access.buffer];
  }

  /// A tie goes to the scale that got there first, which is the same in every lane.
  void countVotes() {
    llvm::DenseMap<std::pair<unsigned, uint32_t>, unsigned> tally;
    forEachElement([&](const Node &node, size_t element) {
      const Tie tie = ties[element] = rooted(ties[element]);
      ScaleClass &own = classes[tie.scaleClass];
      if (isAnchored(node)) {
        const uint32_t scale = units.over(*flow.scales[node.access.buffer], tie.ratio);
        if (unsigned votes = ++tally[{tie.scaleClass, scale}]; votes > own.votes)
          std::tie(own.favourite, own.votes) = std::pair(scale, votes);
      } else if (node.kind == Node::Scale && node.role != Node::Twiddle) {
        own.source = std::min(own.source, element);
      } else if (node.kind == Node::Mul) {
        ++own.products;
      }
    });
    forEachElement([&](const Node &node, size_t element) {
      const ScaleClass &result = classes[ties[element].scaleClass];
      for (unsigned k = 0; k < 2 && node.kind == Node::Mul; ++k) {
        ScaleClass &operand = classes[ties[operandOf(node, k, element)].scaleClass];
        ++operand.uses;
        operand.votesDownstream +=
            static_cast<float>(result.votes) / static_cast<float>(result.products);
      }
    });
  }

  void choose(size_t element, uint32_t scale) {
    classes[ties[element].scaleClass].scale = units.over(scale, ties[element].ratio);
  }

  /// A class that nothing holds takes the scale that makes the first multiply into it a copy.
  uint32_t scaleOf(size_t element) {
    ScaleClass &own = classes[ties[element].scaleClass];
    if (own.scale == 0) {
      own.scale = own.votes > 0 ? own.favourite : 1;
      if (own.votes == 0 && own.source != SIZE_MAX) {
        const Node &node = nodes[own.source / lanes];
        if (int64_t factor = node.factors[own.source % lanes];
            std::gcd(factor, program.ring.q) == 1)
          choose(own.source, units.over(scaleOf(operandOf(node, 0, own.source)), factor));
      }
    }
    return units.times(ties[element].ratio, own.scale);
  }

  /// Whether a product's factor is cancelled with fewer multiplies on an operand than on its
  /// result.
  static bool isCheaperToMove(const ScaleClass &operand, const ScaleClass &result) {
    if (result.scale != 0)
      return operand.votes < operand.uses;
    return operand.votes < std::min(operand.uses, result.votes) ||
           (result.votes > 0 &&
            wideMargin * static_cast<float>(operand.votes) < operand.votesDownstream);
  }

  /// A lone product of a free value is free too. So the outputs of an inverse can pass their scale
  /// back, through all the products before them, to one multiply.
  bool mayWait(const Node &product, size_t element) {
    ScaleClass &result = classes[ties[element].scaleClass];
    const unsigned left = ties[operandOf(product, 0, element)].scaleClass,
                   right = ties[operandOf(product, 1, element)].scaleClass;
    result.waits = result.scale == 0 && result.votes == 0 && result.products == 1 &&
                   left != right && classes[right].isFree();
    return result.waits;
  }

  /// Lets an operand give way to the product's class, where that takes fewer multiplies.
  void chooseAround(const Node &product, size_t element) {
    const size_t operands[] = {operandOf(product, 0, element), operandOf(product, 1, element)};
    const ScaleClass &result = classes[ties[element].scaleClass];
    for (unsigned k : {1, 0}) {
      const ScaleClass &own = classes[ties[operands[k]].scaleClass];
      if (own.scale != 0 || !isCheaperToMove(own, result) || &own == &result ||
          &own == &classes[ties[operands[1 - k]].scaleClass])
        continue;
      const uint32_t other = units.times(scaleOf(operands[1 - k]), productFactor);
      return choose(operands[k], units.over(scaleOf(element), other));
    }
    const uint32_t left = units.times(scaleOf(operands[0]), productFactor);
    const uint32_t natural = units.times(left, scaleOf(operands[1]));
    if (result.scale == 0)
      choose(element, natural);
  }

  /// Multiplies a vector from the scales that it has to those wanted. At a load or a store there
  /// is a node even if they are the same, so that blocks keep one shape and can share a loop.
  NodeId rescale(NodeId value, const Node &beside, llvm::ArrayRef<uint32_t> actual,
                 llvm::ArrayRef<uint32_t> wanted) {
    if (actual == wanted && !isAnchored(beside))
      return value;
    Node node;
    node.kind = Node::Scale;
    node.word = beside.word;
    node.operands = {value};
    std::tie(node.step, node.stage, node.loc, node.indices) =
        std::tie(beside.step, beside.stage, beside.loc, beside.indices);
    for (auto [from, to] : llvm::zip(actual, wanted))
      node.factors.push_back(units.over(to, from));
    return flow.append(std::move(node));
  }

  /// Where q leaves no headroom, the routines for sums take no negative word.
  int64_t smallest(int64_t residue) const {
    const int64_t q = program.ring.q;
    return residue > q / 2 && flow.word.signedRange().contains(q) ? residue - q : residue;
  }

  void applyScales(llvm::ArrayRef<uint32_t> scales) {
    auto scalesOf = [&](NodeId id) { return scales.slice(size_t{id} * lanes, lanes); };
    std::vector<std::array<NodeId, 2>> operands;
    operands.reserve(nodes.size());
    for (const Node &node : nodes)
      operands.push_back(node.operands.empty()
                             ? std::array<NodeId, 2>()
                             : std::array{node.operands.front(), node.operands.back()});

    flow.rewrite([&](NodeId id, Node node) {
      if (flow.steps[node.step].loop)
        return flow.append(std::move(node));
      const auto own = scalesOf(id), a = scalesOf(operands[id][0]), b = scalesOf(operands[id][1]);
      if (node.indices[0] == 0)
        flow.network.stages[node.stage].scale = own[0];
      // What the word has, or for a store, what it must have.
      llvm::SmallVector<uint32_t, 32> word(own);
      if (isAnchored(node))
        word.assign(lanes, *flow.scales[node.access.buffer]);
      for (unsigned lane = 0; lane < lanes; ++lane)
        if (node.kind == Node::Mul)
          word[lane] = units.times(units.times(a[lane], b[lane]), productFactor);
        else if (node.kind == Node::Scale)
          node.factors[lane] = units.over(units.times(node.factors[lane], own[lane]), a[lane]);
        else if (node.kind == Node::Constant)
          node.factors[lane] = smallest(units.times(node.factors[lane], own[lane]));

      if (node.kind == Node::Mul && node.isDouble) {
        // A double word cannot be multiplied again, so it is an operand that changes its scale.
        for (unsigned lane = 0; lane < lanes; ++lane)
          word[lane] = units.over(units.times(b[lane], own[lane]), word[lane]);
        node.operands.back() = rescale(node.operands.back(), node, b, word);
        return flow.append(std::move(node));
      }
      if (node.kind == Node::Copy)
        node.factors.clear();
      if (node.kind == Node::Store || node.kind == Node::Add || node.kind == Node::Sub) {
        node.operands.back() = rescale(node.operands.back(), node, b, word);
        return flow.append(std::move(node));
      }
      const NodeId added = flow.append(std::move(node));
      return rescale(added, nodes[added], word, own);
    });
  }

  Dataflow &flow;
  const Program &program;
  const std::vector<Node> &nodes;
  unsigned lanes;
  Units units;
  int64_t productFactor;
  /// For each lane of each node.
  std::vector<Tie> ties;
  std::vector<ScaleClass> classes;
};

} // namespace

void assignScales(Dataflow &flow, const Program &program, int64_t productFactor) {
  ScaleSolver(flow, program, productFactor).run();
}

} // namespace bfly
