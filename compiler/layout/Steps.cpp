#include "layout/Steps.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Whether a result's factor can change without touching the other result.
bool absorbsFactor(const Butterfly &butterfly, unsigned half) {
  unsigned result = butterfly.results[half];
  auto usesResult = [&](const ResidueNode &node) {
    bool binary = node.kind == ResidueNode::Add || node.kind == ResidueNode::Sub;
    return node.kind != ResidueNode::Input && (node.a == result || (binary && node.b == result));
  };
  return butterfly.nodes[result].kind == ResidueNode::Scale &&
         llvm::none_of(butterfly.nodes, usesResult);
}

class StepBuilder {
public:
  struct Scaled {
    Step step;
    int64_t scale;
  };

  StepBuilder(const Program &program, const Kernel &kernel, int64_t productFactor,
              llvm::ArrayRef<BitPositions> positions, std::vector<Stage> &stages)
      : program(program), kernel(kernel), ring(program.ring), productFactor(productFactor),
        positions(positions), stages(stages) {}

  /// The result has the wanted scale, or without one, whichever comes free.
  Scaled build(const RingExpr &expr, std::optional<int64_t> wanted) {
    switch (expr.kind) {
    case RingExpr::Argument:
      return read(expr, wanted);
    case RingExpr::Apply:
      return transform(expr, wanted);
    case RingExpr::Mul:
      return product(expr, wanted);
    case RingExpr::Reduce: {
      auto [operand, scale] = build(expr.operands[0], wanted);
      return {reduced(std::move(operand), expr.value, nullptr, expr.loc), scale};
    }
    case RingExpr::Times: {
      auto [operand, scale] =
          build(expr.operands[0],
                wanted ? std::optional(mulMod(*wanted, expr.value, ring.q)) : std::nullopt);
      return {std::move(operand), divide(scale, expr.value)};
    }
    case RingExpr::Inverse:
    case RingExpr::Add:
    case RingExpr::Sub:
      break;
    }
    auto [left, scale] = build(expr.operands[0], wanted);
    Step right = build(expr.operands[1], scale).step;
    return {combine(expr.kind == RingExpr::Add ? Step::Add : Step::Sub, std::move(left),
                    std::move(right), expr),
            scale};
  }

private:
  int64_t divide(int64_t a, int64_t b) const { return mulMod(a, invMod(b, ring.q), ring.q); }

  unsigned addStage(Stage stage) {
    stages.push_back(std::move(stage));
    return stages.size() - 1;
  }

  static Step scaled(Step operand, std::vector<int64_t> factors) {
    if (llvm::all_of(factors, [](int64_t factor) { return factor == 1; }))
      return operand;
    Step step = Step::after(std::move(operand), Step::Scale);
    step.factors.push_back(std::move(factors));
    return step;
  }

  static Step reduced(Step operand, RoutineId reducer, const std::vector<bool> *selected,
                      llvm::SMLoc loc) {
    Step step = Step::after(std::move(operand), Step::Reduce);
    step.reducer = reducer;
    step.selected = selected;
    step.loc = loc;
    return step;
  }

  Step combine(Step::Kind kind, Step left, Step right, const RingExpr &expr) {
    Step step = Step::after(std::move(left), kind);
    step.operands.push_back(std::move(right));
    step.stage =
        addStage({kind == Step::Product ? Stage::Product : Stage::Sum, expr.basis.levels, ""});
    step.loc = expr.loc;
    return step;
  }

  Scaled read(const RingExpr &expr, std::optional<int64_t> wanted) {
    const Argument &argument = kernel.arguments[expr.value];
    Step step;
    step.buffer = expr.value + 1;
    step.positions = positions[step.buffer];
    step.stage = addStage({Stage::Input, expr.basis.levels, argument.name});
    step.loc = expr.loc;
    int64_t scale = wanted.value_or(argument.type.scale);
    return {scaled(std::move(step), std::vector(ring.n, divide(scale, argument.type.scale))),
            scale};
  }

  Scaled product(const RingExpr &expr, std::optional<int64_t> wanted) {
    auto [left, leftScale] = build(expr.operands[0], std::nullopt);
    auto [right, rightScale] = build(expr.operands[1], std::nullopt);
    int64_t free = mulMod(leftScale * rightScale, productFactor, ring.q);
    int64_t factor = divide(wanted.value_or(free), free);

    Step step = combine(Step::Product, std::move(left), std::move(right), expr);
    step.leafBits = ring.indexBits() - expr.basis.levels;
    step.factors.assign(2, std::vector(ring.n, factor));
    std::vector<int64_t> leaves = blockConstants(ring, expr.basis, expr.basis.levels);
    for (auto [index, wrapped] : llvm::enumerate(step.factors[1]))
      wrapped = mulMod(factor, leaves[index >> step.leafBits], ring.q);
    return {std::move(step), wanted.value_or(free)};
  }

  Scaled transform(const RingExpr &expr, std::optional<int64_t> wanted) {
    const Transform &transform = program.transforms[expr.value];
    unsigned levelsLeft = std::max(transform.from.levels, transform.to.levels);
    auto [step, free] = build(expr.operands[0], levelsLeft == 0 ? wanted : std::nullopt);
    for (const TransformStep &part : transform.steps)
      free = mulMod(free, part.gain, ring.q);

    // What each index has yet to be multiplied by. In an inverse, the first twiddle on each path
    // takes it, and only the path of pure sums is left.
    std::vector<int64_t> owed(ring.n, divide(wanted.value_or(free), free));
    for (const TransformStep &part : transform.steps) {
      if (part.kind == TransformStep::Reduce) {
        step = reduced(std::move(step), part.reducer, &part.selected, part.loc);
        continue;
      }
      step = level(std::move(step), part, owed);
      step.joins = transform.to.levels == 0;
      step.stage = addStage({Stage::Level, part.level, transform.name});
      if (--levelsLeft == 0)
        step = scaled(std::move(step), owed);
    }
    return {std::move(step), wanted.value_or(free)};
  }

  /// Both inputs of a butterfly owe the same, since their indices agree in every earlier bit.
  Step level(Step operand, const TransformStep &part, std::vector<int64_t> &owed) const {
    const Butterfly &butterfly = program.butterflies[part.butterfly];
    Step step = Step::after(std::move(operand), Step::Level);
    step.loc = part.loc;
    step.bit = ring.indexBits() - 1 - part.level;
    step.butterfly = &butterfly;
    step.factors.resize(butterfly.nodes.size());
    for (auto [node, table] : llvm::enumerate(step.factors))
      if (butterfly.nodes[node].kind == ResidueNode::Scale)
        for (unsigned index = 0; index < ring.n; ++index)
          table.push_back(part.factors[index >> (step.bit + 1)][node]);

    for (unsigned half : {0, 1}) {
      if (!absorbsFactor(butterfly, half))
        continue;
      for (auto [index, factor] : llvm::enumerate(step.factors[butterfly.results[half]]))
        if ((index >> step.bit & 1) == 0)
          factor = mulMod(factor, std::exchange(owed[index | half << step.bit], 1), ring.q);
    }
    return step;
  }

  const Program &program;
  const Kernel &kernel;
  const Ring &ring;
  int64_t productFactor;
  llvm::ArrayRef<BitPositions> positions;
  std::vector<Stage> &stages;
};

} // namespace

unsigned addressOf(unsigned index, llvm::ArrayRef<unsigned> positions) {
  unsigned address = 0;
  for (auto [bit, position] : llvm::enumerate(positions))
    address |= (index >> bit & 1) << position;
  return address;
}

Step Step::after(Step operand, Kind kind) {
  Step step;
  step.kind = kind;
  step.stage = operand.stage;
  step.loc = operand.loc;
  step.lanes = operand.lanes;
  step.operands.push_back(std::move(operand));
  return step;
}

Step buildSteps(const Program &program, const Kernel &kernel, int64_t productFactor,
                llvm::ArrayRef<BitPositions> positions, std::vector<Stage> &stages) {
  return StepBuilder(program, kernel, productFactor, positions, stages)
      .build(kernel.body[0], kernel.result.scale)
      .step;
}

} // namespace bfly
