// The terms of a sum in a transform mostly depend on different input words. So trying many values
// for one word at a time finds the extremes of them all together.

#include "verify/judge/Overflow.h"

#include "verify/judge/Prove.h"
#include "verify/machine/Pack.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The nodes that one climb may evaluate.
constexpr int64_t maxEvaluations = 1 << 23;
constexpr unsigned maxTriesPerWord = 4096;
constexpr unsigned maxSuspects = 6;

bool isSum(const Node &node, ArrayRef<Fact> facts) {
  return (node.is(Op::Add) || node.is(Op::Sub)) &&
         all_of(node.uses(), [&](NodeId id) { return facts[id].kind >= Fact::Constant; });
}

/// The least integer that a word stands for, with its sign if it has one.
int64_t leastOf(const Fact &fact) {
  return fact.kind == Fact::Constant ? fact.width().asSigned(fact.lo) : fact.lo;
}

/// How far a sum may go, if it does not wrap.
Range reachOf(const Node &sum, ArrayRef<Fact> facts) {
  const Fact &x = facts[sum.operands[0]], &y = facts[sum.operands[1]];
  const int64_t least = leastOf(x) + (sum.op == Op::Add ? leastOf(y) : -leastOf(y) - y.span);
  return {least, least + x.span + y.span};
}

class Climber {
public:
  Climber(const Graph &graph, const Contract &contract, ArrayRef<Fact> facts, NodeId target,
          bool upwards)
      : graph(graph), contract(contract), facts(facts), target(target), sign(upwards ? 1 : -1) {}

  Inputs run(Random &random);

private:
  int64_t valueOf(NodeId id) const {
    return facts[id].kind >= Fact::Constant ? graph.width.readFrom(leastOf(facts[id]), words[id])
                                            : graph.width.asSigned(words[id]);
  }
  int64_t height() const {
    const Node &node = graph[target];
    if (!isSum(node, facts))
      return sign * valueOf(target);
    return sign *
           (valueOf(node.operands[0]) + (node.op == Op::Add ? 1 : -1) * valueOf(node.operands[1]));
  }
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
    inputs.emplace_back(input.words(), std::clamp<int64_t>(0, input.range.lo, input.range.hi));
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

std::vector<Fact> deriveFacts(const Trace &trace, const Contract &contract, Summariser &summariser,
                              std::vector<uint64_t> *hashes) {
  const Graph &graph = *trace.graph;
  const Packed packed = pack(trace, contract);
  std::vector<SmallVector<NodeId, 1>> held(packed.program.vectors.size());
  std::vector<Fact> facts(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id)
    if (const std::optional<Word> value = graph.constant(id))
      facts[id] = Fact::constant(*value, graph.width);
    else if (packed.places[id])
      held[packed.places[id]->vector].push_back(id);
  if (hashes)
    hashes->assign(graph.size(), 0);
  Random random;
  observeRanges(
      packed.program, contract, summariser, random, [&](const Step &step, const Vector &vector) {
        for (const NodeId id : held[step.result]) {
          const unsigned lane = packed.places[id]->lane;
          facts[id] = vector.facts[lane];
          if (hashes && facts[id].kind == Fact::Congruent)
            (*hashes)[id] = hash_value(ArrayRef(&vector.points[lane * pointGranule], pointGranule));
        }
      });
  return facts;
}

Inputs climb(const Graph &graph, const Contract &contract, ArrayRef<Fact> facts, NodeId target,
             bool upwards, Random &random) {
  return Climber(graph, contract, facts, target, upwards).run(random);
}

std::vector<Inputs> suspectInputs(const Trace &trace, const Contract &contract,
                                  Summariser &summariser, Random &random) {
  const Graph &graph = *trace.graph;
  const Width width = graph.width;
  const std::vector<Fact> facts = deriveFacts(trace, contract, summariser);
  // By how far each may go beyond its limit.
  std::vector<std::tuple<int64_t, NodeId, bool>> targets;
  auto consider = [&](NodeId id, Range reach, Range limit) {
    if (reach.hi > limit.hi)
      targets.emplace_back(reach.hi - limit.hi, id, true);
    if (reach.lo < limit.lo)
      targets.emplace_back(limit.lo - reach.lo, id, false);
  };
  for (NodeId id = 0; id < graph.size(); ++id)
    if (facts[id].kind != Fact::Poison && isSum(graph[id], facts)) {
      const Range reach = reachOf(graph[id], facts);
      consider(id, reach,
               reach.lo >= 0 ? Range{0, width.count() - 1}
                             : Range{width.leastSigned(), ~width.leastSigned()});
    }
  for (const NodeId id : trace.output)
    if (facts[id].kind == Fact::Congruent)
      consider(id, facts[id].range(), contract.output.range);

  sort(targets, std::greater());
  std::vector<Inputs> suspects;
  for (const auto &[excess, id, upwards] : ArrayRef(targets).take_front(maxSuspects))
    suspects.push_back(climb(graph, contract, facts, id, upwards, random));
  return suspects;
}

} // namespace bfly::verify
