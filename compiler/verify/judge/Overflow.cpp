// The terms of a sum in a transform mostly depend on different input words. So trying many values
// for one word at a time finds the extremes of them all together.

#include "verify/judge/Overflow.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The nodes that one climb may evaluate.
constexpr int64_t maxEvaluations = 1 << 23;
constexpr unsigned maxTriesPerWord = 4096;
constexpr unsigned suspectsEachWay = 4;

bool isSum(const Node &node) { return node.is(Op::Add) || node.is(Op::Sub); }

/// The least integer that a word stands for, with its sign if it has one.
int64_t leastOf(const Fact &fact) {
  return fact.kind == Fact::Constant ? fact.width().asSigned(fact.lo) : fact.lo;
}

/// How far each word may go if no sum wraps. Of a word with no range that is no sum, such as half
/// of a product, it is a guess.
std::vector<Range> reachesOf(const Graph &graph, ArrayRef<Fact> facts, int64_t q) {
  const int64_t limit = 4 * graph.width.count();
  std::vector<Range> reaches;
  for (const auto &[id, fact] : enumerate(facts)) {
    const Node &node = graph[id];
    Range reach{-q / 4, q / 4};
    if (fact.kind >= Fact::Constant) {
      reach = {leastOf(fact), leastOf(fact) + fact.span};
    } else if (isSum(node)) {
      const Range x = reaches[node.operands[0]], y = reaches[node.operands[1]];
      reach =
          node.op == Op::Add ? Range{x.lo + y.lo, x.hi + y.hi} : Range{x.lo - y.hi, x.hi - y.lo};
    }
    reaches.push_back({std::max(reach.lo, -limit), std::min(reach.hi, limit)});
  }
  return reaches;
}

class Climber {
public:
  Climber(const Graph &graph, const Contract &contract, ArrayRef<Fact> facts, NodeId target,
          bool upwards)
      : graph(graph), contract(contract), facts(facts), target(target), sign(upwards ? 1 : -1) {}

  Inputs run(Random &random);

private:
  /// Sums with no range are followed back so far, and added up without wrapping.
  int64_t valueOf(NodeId id, unsigned depth = 12) const {
    const Node &node = graph[id];
    if (facts[id].kind >= Fact::Constant)
      return graph.width.readFrom(leastOf(facts[id]), words[id]);
    if (!isSum(node) || depth == 0)
      return graph.width.asSigned(words[id]);
    return valueOf(node.operands[0], depth - 1) +
           (node.op == Op::Add ? 1 : -1) * valueOf(node.operands[1], depth / 2);
  }
  int64_t height() const { return sign * valueOf(target); }
  int64_t &valueAt(NodeId input) {
    return inputs[graph[input].operands[0]][graph[input].operands[1]];
  }
  void improve(NodeId input, int64_t evaluations, Random &random);

  const Graph &graph;
  const Contract &contract;
  ArrayRef<Fact> facts;
  NodeId target;
  int sign;
  /// The nodes that the target depends on, in order.
  std::vector<NodeId> cone;
  Inputs inputs;
  std::vector<Word> words;
};

void Climber::improve(NodeId input, int64_t evaluations, Random &random) {
  std::vector<bool> varies(graph.size());
  varies[input] = true;
  std::vector<NodeId> affected;
  for (const NodeId id : cone)
    if (any_of(graph[id].uses(), [&](NodeId operand) { return varies[operand]; })) {
      varies[id] = true;
      affected.push_back(id);
    }
  auto heightAt = [&](int64_t value) {
    words[input] = graph.width.wrap(value);
    for (const NodeId id : affected)
      words[id] = graph.evaluate(id, words);
    return height();
  };

  const Range range = contract.inputs[graph[input].operands[0]].range;
  std::pair best(height(), valueAt(input));
  const int64_t tries =
      std::clamp<int64_t>(evaluations / (affected.size() + 1), 2, maxTriesPerWord);
  for (int64_t attempt = 0; attempt < tries; ++attempt) {
    // A product by a constant is greatest near an end of its input's range.
    const int64_t distance = attempt < 2 ? 0 : draw(random, (range.span() >> draw(random, 4)) + 1);
    const int64_t value = attempt % 2 == 0 ? range.lo + distance : range.hi - distance;
    if (const int64_t reached = heightAt(value); reached > best.first)
      best = {reached, value};
  }
  heightAt(valueAt(input) = best.second);
}

Inputs Climber::run(Random &random) {
  std::vector<std::vector<Word>> start;
  for (const Argument &input : contract.inputs) {
    // From 0, no one word would move a product.
    const int64_t rest = degreesOf(contract).function > 1 ? input.range.hi : 0;
    inputs.emplace_back(input.words(), std::clamp(rest, input.range.lo, input.range.hi));
    start.emplace_back(input.words(), graph.width.wrap(inputs.back()[0]));
  }
  words = graph.evaluate(start);
  std::vector<NodeId> leaves;
  for (const auto &[id, isReached] : enumerate(graph.reach(target)))
    if (isReached)
      (graph[id].kind == Node::Input ? leaves : cone).push_back(id);

  constexpr unsigned rounds = 2;
  // Finding what a word affects takes a pass over the cone.
  leaves.resize(std::min(leaves.size(), maxEvaluations / (cone.size() + 1)));
  for (unsigned round = 0; round < rounds; ++round)
    for (const NodeId leaf : leaves)
      improve(leaf, maxEvaluations / rounds / leaves.size(), random);
  return inputs;
}

} // namespace

Inputs climb(const Graph &graph, const Contract &contract, ArrayRef<Fact> facts, NodeId target,
             bool upwards, Random &random) {
  return Climber(graph, contract, facts, target, upwards).run(random);
}

std::vector<Inputs> suspectInputs(const Trace &trace, const Contract &contract,
                                  Summariser &summariser, Random &random) {
  const Graph &graph = *trace.graph;
  const Width width = graph.width;
  const std::vector<Fact> facts = examine(trace, contract, summariser).facts;
  // By how far each may go beyond its limit.
  std::vector<std::tuple<int64_t, NodeId, bool>> targets;
  auto consider = [&](NodeId id, Range reach, Range limit) {
    if (reach.hi > limit.hi)
      targets.emplace_back(reach.hi - limit.hi, id, true);
    if (reach.lo < limit.lo)
      targets.emplace_back(limit.lo - reach.lo, id, false);
  };
  for (const auto &[id, reach] : enumerate(reachesOf(graph, facts, contract.field.q)))
    if (facts[id].kind != Fact::Poison && isSum(graph[id]))
      consider(id, reach,
               reach.lo >= 0 ? Range{0, width.count() - 1}
                             : Range{width.leastSigned(), ~width.leastSigned()});
  auto next = trace.output.begin();
  for (const Argument &output : contract.outputs)
    for (size_t word = 0; word < output.words(); ++word)
      if (const NodeId id = *next++; facts[id].kind == Fact::Congruent)
        consider(id, facts[id].range(), output.range);

  // The furthest may lie behind a reduction that does work, so the first are tried too.
  std::vector<Inputs> suspects;
  for (unsigned pass = 0; pass < 2; ++pass) {
    for (const auto &[excess, id, upwards] : ArrayRef(targets).take_front(suspectsEachWay))
      suspects.push_back(climb(graph, contract, facts, id, upwards, random));
    sort(targets, std::greater());
  }
  return suspects;
}

} // namespace bfly::verify
