#include "layout/Expand.h"

#include "ir/Modular.h"
#include "layout/Convolution.h"
#include "layout/Inverses.h"
#include "layout/Memory.h"
#include "layout/Products.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

/// For each node of a butterfly, the result that it is reported with, or -1 if none needs it.
llvm::SmallVector<int, 16> legsOf(const Butterfly &butterfly) {
  llvm::SmallVector<int, 16> legs(butterfly.nodes.size(), -1);
  for (unsigned leg = butterfly.radix(); leg-- > 0;)
    legs[butterfly.results[leg]] = leg;
  for (size_t index = legs.size(); index-- > 0;) {
    const ResidueNode &node = butterfly.nodes[index];
    if (legs[index] < 0 || node.kind == ResidueNode::Input)
      continue;
    legs[node.a] = std::max(legs[node.a], legs[index]);
    if (node.kind == ResidueNode::Add || node.kind == ResidueNode::Sub)
      legs[node.b] = std::max(legs[node.b], legs[index]);
  }
  return legs;
}

class StepExpander {
public:
  StepExpander(const Step &step, const Program &program, Dataflow &flow)
      : step(step), program(program), q(program.ring.q), builder(flow, step, q) {}

  Vectors run(const Steps &steps, llvm::ArrayRef<Vectors> values, const LayoutOptions &options) {
    const auto operands =
        llvm::to_vector(llvm::map_range(step.operands, [&](StepId id) { return &values[id]; }));
    Vectors result = compute(operands, operands.empty() ? step : steps[step.operands[0]], options);
    // Each step owns its results, so that passes can be cut between any two steps.
    for (auto &[base, value] : result)
      if (builder[value].pass != builder.flow.parts.size() - 1)
        value = builder.add(Node::Copy, value, base);
    return result;
  }

private:
  Vectors compute(llvm::ArrayRef<const Vectors *> operands, const Step &previous,
                  const LayoutOptions &options) {
    switch (step.kind) {
    case Step::Read:
      return expandRead(builder);
    case Step::Write:
      expandWrite(builder, *operands[0]);
      return {};
    case Step::Pad:
      return expandPad(builder, *operands[0], previous.length);
    case Step::Fold:
      return expandFold(builder, *operands[0], program.ring);
    case Step::Level:
      return level(*operands[0]);
    case Step::Shuffle:
      return shuffle(*operands[0], previous.lanes);
    case Step::Inverse:
      return expandInverse(builder, *operands[0]);
    case Step::Product:
      return step.isConvolution() ? expandConvolution(builder, operands, options.productFactor)
                                  : expandProduct(builder, operands, options.karatsubaFrom);
    default:
      break;
    }
    Vectors result;
    for (unsigned base : basesOf(step.lanes, step.length))
      result.set(base, elementwise(operands.front()->get(base), operands.back()->get(base), base));
    return result;
  }

  NodeId elementwise(NodeId a, NodeId b, unsigned base) {
    auto factor = [&](unsigned) { return step.value; };
    auto selected = [&](unsigned index) { return !step.part || step.part->selected[index]; };
    switch (step.kind) {
    case Step::Add:
      return builder.plus(a, b, base);
    case Step::Sub:
      return builder.minus(a, b, base);
    case Step::Wrap:
      return builder.wrap(a, base);
    case Step::Times:
      return std::gcd(step.value, q) == 1 ? builder.relabel(a, factor, base)
                                          : builder.scale(a, factor, base);
    case Step::Rescale:
      return withRole(builder.scale(a, [](unsigned) { return 1; }, base), Node::Rescale);
    default:
      return llvm::any_of(indicesOf(step.lanes, base), selected)
                 ? reduce(a, step.value, base, step.loc)
                 : a;
    }
  }

  NodeId withRole(NodeId multiply, Node::Role role) {
    if (multiply != zero)
      builder[multiply].role = role;
    return multiply;
  }

  /// The second copy is where the compiler may add reductions of its own.
  NodeId reduce(NodeId value, RoutineId reducer, unsigned base, llvm::SMLoc loc) {
    if (value == zero)
      return zero;
    const NodeId written = builder.add(Node::Copy, value, base);
    builder[written].written = reducer;
    builder[written].loc = loc;
    return builder.add(Node::Copy, written, base);
  }

  Vectors level(const Vectors &in) {
    const TransformStep &part = *step.part;
    const Butterfly &butterfly = program.butterflies[part.butterfly];
    const auto legs = legsOf(butterfly);
    const int64_t loss = invMod(part.gain, q);
    const bool twistsInputs = !part.twists.empty() && step.forward;
    const bool twistsResults = !part.twists.empty() && !step.forward;
    auto twisted = [&](NodeId value, unsigned leg, bool twists, int64_t factor, unsigned base) {
      if (factor == 1 && (leg == 0 || !twists))
        return value;
      return builder.relabel(
          value,
          [&](unsigned index) {
            return twists ? factor * powMod(part.twists[blockOf(index)], leg, q) : factor;
          },
          base + leg * part.distance);
    };

    Vectors result;
    for (unsigned base : basesOf(step.lanes, step.length)) {
      if (base / part.distance % butterfly.radix() != 0)
        continue;
      Leaf inputs;
      for (unsigned leg = 0; leg < butterfly.radix(); ++leg)
        inputs.push_back(twisted(in.get(base + leg * part.distance), leg, twistsInputs, 1, base));
      const Leaf values = evaluate(butterfly, legs, inputs, base);
      for (auto [leg, node] : llvm::enumerate(butterfly.results))
        result.set(base + leg * part.distance,
                   twisted(values[node], leg, twistsResults, loss, base));
    }
    return result;
  }

  unsigned blockOf(unsigned index) const {
    return index / (step.length / step.part->factors.size());
  }

  /// Returns the value of each of the butterfly's nodes.
  Leaf evaluate(const Butterfly &butterfly, llvm::ArrayRef<int> legs, const Leaf &inputs,
                unsigned base) {
    Leaf values(legs.size(), zero);
    for (size_t number = 0; number < legs.size(); ++number) {
      if (legs[number] < 0)
        continue;
      const ResidueNode &node = butterfly.nodes[number];
      const unsigned at = base + legs[number] * step.part->distance;
      auto factor = [&](unsigned index) { return step.part->factors[blockOf(index)][number]; };
      NodeId &value = values[number];
      if (node.kind == ResidueNode::Input)
        value = inputs[node.a];
      else if (node.kind == ResidueNode::Scale)
        value = withRole(builder.scale(values[node.a], factor, at),
                         step.keepsTwiddles ? Node::Twiddle : Node::Free);
      else if (node.kind == ResidueNode::Reduce)
        value = reduce(values[node.a], node.b, at, node.loc);
      else if (node.kind == ResidueNode::Add)
        value = builder.plus(values[node.a], values[node.b], at);
      else
        value = builder.minus(values[node.a], values[node.b], at);
    }
    return values;
  }

  Vectors shuffle(const Vectors &in, const Lanes &before) {
    const BitShuffle &shuffle = *step.shuffle;
    Vectors result;
    auto pick = [&](llvm::ArrayRef<NodeId> operands, unsigned half, unsigned base) {
      const NodeId id = result[base] = builder.add(Node::Shuffle, operands, base);
      builder[id].mask = shuffle.mask(half);
    };
    if (!shuffle.takesPair()) {
      for (auto [base, value] : in)
        pick(value, 0, base);
      return result;
    }
    const unsigned entering = step.value, leaving = before[shuffle.from.back()];
    for (unsigned base : basesOf(before, step.length)) {
      if (base / entering % 2 != 0 || (!in.contains(base) && !in.contains(base + entering)))
        continue;
      const NodeId pair[] = {builder.materialise(in, base),
                             builder.materialise(in, base + entering)};
      for (unsigned half : {0, 1})
        pick(pair, half, base + half * leaving);
    }
    return result;
  }

  const Step &step;
  const Program &program;
  int64_t q;
  NodeBuilder builder;
};

void removeUnstored(Dataflow &flow) {
  const std::vector<Node> &nodes = flow.network.nodes;
  std::vector<bool> live(nodes.size());
  for (size_t id = nodes.size(); id-- > 0;) {
    live[id] = live[id] || nodes[id].kind == Node::Store;
    for (NodeId operand : nodes[id].operands)
      live[operand] = live[operand] || live[id];
  }
  if (llvm::is_contained(live, false))
    flow.rewrite(
        [&](NodeId id, Node node) { return live[id] ? flow.append(std::move(node)) : zero; });
}

} // namespace

void expand(const Steps &steps, const Program &program, const LayoutOptions &options,
            Dataflow &flow) {
  std::vector<Vectors> values;
  values.reserve(steps.size());
  for (const Step &step : steps)
    values.push_back(StepExpander(step, program, flow).run(steps, values, options));
  removeUnstored(flow);
}

} // namespace bfly
