// The vector operations of each kind of step. Products, inverses and memory have files of their
// own.

#include "layout/Expand.h"

#include "ir/Modular.h"
#include "layout/Convolution.h"
#include "layout/DoubleProducts.h"
#include "layout/Inverses.h"
#include "layout/Memory.h"
#include "layout/Monomials.h"
#include "layout/Products.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

/// A butterfly has an arm for each of its inputs and results. For each of its nodes, this gives the
/// arm that it is reported with, or -1 if none needs it.
llvm::SmallVector<int, 16> resultsOf(const Butterfly &butterfly) {
  llvm::SmallVector<int, 16> results(butterfly.nodes.size(), -1);
  for (unsigned arm = butterfly.radix(); arm-- > 0;)
    results[butterfly.results[arm]] = arm;
  for (size_t index = results.size(); index-- > 0;) {
    const ResidueNode &node = butterfly.nodes[index];
    for (const unsigned operand : node.operands)
      results[operand] = std::max(results[operand], results[index]);
  }
  return results;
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
      if (builder[value].step != builder.flow.steps.size() - 1)
        value = builder.add(Node::Copy, value, base);
    return result;
  }

private:
  Vectors compute(llvm::ArrayRef<const Vectors *> operands, const Step &previous,
                  const LayoutOptions &options) {
    switch (step.kind) {
    case Step::Read:
      return expandRead(builder);
    case Step::Monomial:
      return expandMonomial(builder);
    case Step::Shift:
      return expandShift(builder, *operands[0], program.ring);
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
      return expandInverse(builder, *operands[0], options.normsTogether);
    case Step::Arrange:
      return expandArrange(builder, operands);
    case Step::Product:
      if (step.isConvolution())
        return expandConvolution(builder, operands, options.productFactor);
      return builder.summation == Summation::InWords
                 ? expandProduct(builder, operands, options.karatsubaFrom)
                 : expandDoubleProduct(builder, operands);
    default:
      break;
    }
    Vectors result;
    for (unsigned base : basesOf(step.lanes, step.length))
      result.set(base, elementwise(operands.front()->get(base), operands.back()->get(base), base));
    return result;
  }

  NodeId elementwise(NodeId a, NodeId b, unsigned base) {
    auto factor = [&](unsigned) { return step.factor; };
    auto selected = [&](unsigned index) {
      return !step.inTransform || step.inTransform->selected[index];
    };
    switch (step.kind) {
    case Step::Add:
      return builder.plus(a, b, base);
    case Step::Sub:
      return builder.minus(a, b, base);
    case Step::Wrap:
      return builder.wrap(a, base);
    case Step::Times:
      return std::gcd(step.factor, q) == 1 ? builder.relabel(a, factor, base)
                                           : builder.scale(a, factor, base);
    case Step::Rescale:
      return withRole(builder.scale(a, [](unsigned) { return 1; }, base), Node::Rescale);
    default:
      return llvm::any_of(indicesOf(step.lanes, base), selected)
                 ? reduce(a, step.reducer, base, step.loc)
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
    const TransformStep &inTransform = *step.inTransform;
    const Butterfly &butterfly = program.butterflies[inTransform.butterfly];
    const auto results = resultsOf(butterfly);
    const int64_t loss = invMod(inTransform.gain, q);
    const bool twistsInputs = !inTransform.twists.empty() && step.forward;
    const bool twistsResults = !inTransform.twists.empty() && !step.forward;
    auto twisted = [&](NodeId value, unsigned arm, bool twists, int64_t factor, unsigned base) {
      if (factor == 1 && (arm == 0 || !twists))
        return value;
      return builder.relabel(
          value,
          [&](unsigned index) {
            return twists ? factor * powMod(inTransform.twists[blockOf(index)], arm, q) : factor;
          },
          base + arm * inTransform.distance);
    };

    Vectors result;
    for (unsigned base : basesOf(step.lanes, step.length)) {
      if (base / inTransform.distance % butterfly.radix() != 0)
        continue;
      Leaf inputs;
      for (unsigned arm = 0; arm < butterfly.radix(); ++arm)
        inputs.push_back(
            twisted(in.get(base + arm * inTransform.distance), arm, twistsInputs, 1, base));
      const Leaf values = evaluate(butterfly, results, inputs, base);
      for (auto [arm, node] : llvm::enumerate(butterfly.results))
        result.set(base + arm * inTransform.distance,
                   twisted(values[node], arm, twistsResults, loss, base));
    }
    return result;
  }

  unsigned blockOf(unsigned index) const {
    return index / (step.length / step.inTransform->factors.size());
  }

  /// Returns the value of each of the butterfly's nodes.
  Leaf evaluate(const Butterfly &butterfly, llvm::ArrayRef<int> results, const Leaf &inputs,
                unsigned base) {
    Leaf values(results.size(), zero);
    for (size_t number = 0; number < results.size(); ++number) {
      if (results[number] < 0)
        continue;
      const ResidueNode &node = butterfly.nodes[number];
      const unsigned at = base + results[number] * step.inTransform->distance;
      auto factor = [&](unsigned index) {
        return step.inTransform->factors[blockOf(index)][number];
      };
      auto operand = [&](unsigned k) { return values[node.operands[k]]; };
      NodeId &value = values[number];
      if (node.kind == ResidueNode::Input)
        value = inputs[node.input];
      else if (node.kind == ResidueNode::Scale)
        value = withRole(builder.scale(operand(0), factor, at),
                         step.keepsTwiddles ? Node::Twiddle : Node::Free);
      else if (node.kind == ResidueNode::Reduce)
        value = reduce(operand(0), node.reducer, at, node.loc);
      else if (node.kind == ResidueNode::Add)
        value = builder.plus(operand(0), operand(1), at);
      else
        value = builder.minus(operand(0), operand(1), at);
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
    const unsigned entering = step.entering, leaving = before[shuffle.from.back()];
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
