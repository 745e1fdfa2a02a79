// Walks a kernel's expression, and makes a step of each operation and of each level of a transform.

#include "layout/Steps.h"

#include "ir/Caches.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace bfly {
namespace {

/// The terms of a sum, from left to right.
void collectTerms(const RingExpr &expr, std::vector<const RingExpr *> &terms) {
  if (expr.kind != RingExpr::Add)
    return terms.push_back(&expr);
  for (const RingExpr &operand : expr.operands)
    collectTerms(operand, terms);
}

class StepBuilder {
public:
  StepBuilder(const Program &program, const Kernel &kernel, llvm::ArrayRef<Order> words,
              Summation summation, std::vector<Stage> &stages)
      : program(program), kernel(kernel), words(words), summation(summation), stages(stages) {}

  Steps run(size_t results) {
    for (auto [buffer, result] : llvm::enumerate(kernel.results))
      for (auto [element, expr] : llvm::enumerate(kernel.bodyOf(buffer).take_front(results))) {
        StepId value = build(expr);
        if (result.type.form == Type::Cache)
          value = add(onLeaves(after(value, Step::Wrap), expr.basis));
        add(accessing(after(value, Step::Write), buffer, result.type, element));
      }
    return std::move(steps);
  }

private:
  StepId build(const RingExpr &expr) {
    switch (expr.kind) {
    case RingExpr::Argument:
      return read(expr.argument, expr);
    case RingExpr::Apply:
      return transform(*expr.transform, build(expr.operands[0]));
    case RingExpr::Mul:
      return product(&expr);
    case RingExpr::Add:
      return sum(expr);
    case RingExpr::Sub: {
      const StepId left = build(expr.operands[0]);
      return combine(Step::Sub, left, build(expr.operands[1]), expr);
    }
    case RingExpr::Inverse:
      return inverse(expr);
    case RingExpr::Monomial:
    case RingExpr::Shift:
      return withPowerOfX(expr);
    case RingExpr::Reduce:
    case RingExpr::Times:
      break;
    }
    Step step =
        after(build(expr.operands[0]), expr.kind == RingExpr::Times ? Step::Times : Step::Reduce);
    step.factor = expr.factor;
    step.reducer = expr.reducer;
    step.loc = expr.loc;
    return add(std::move(step));
  }

  StepId add(Step step) {
    auto [entry, isNew] =
        known.try_emplace({step.kind, step.operands, step.inTransform, step.factor, step.power,
                           step.reducer, step.buffer, step.offset, step.length, step.constants},
                          steps.size());
    if (isNew)
      steps.push_back(std::move(step));
    return entry->second;
  }

  Step after(StepId operand, Step::Kind kind) const {
    Step step;
    step.kind = kind;
    step.operands = {operand};
    step.stage = steps[operand].stage;
    step.loc = steps[operand].loc;
    step.length = steps[operand].length;
    return step;
  }

  /// The polynomials of an array go through the same stages, and are reported together.
  Step staged(Step step, Stage stage, llvm::SMLoc loc) {
    std::vector<unsigned> before;
    for (StepId operand : step.operands)
      before.push_back(steps[operand].stage);
    auto [entry, isNew] =
        knownStages.try_emplace({stage.kind, stage.level, stage.name, before}, stages.size());
    if (isNew)
      stages.push_back(std::move(stage));
    step.stage = entry->second;
    step.loc = loc;
    return step;
  }

  Step accessing(Step step, unsigned buffer, const Type &type, unsigned element) const {
    step.buffer = buffer;
    step.offset = element * type.wordsPerPolynomial(program.ring);
    step.words = &words[buffer];
    return step;
  }

  Step onLeaves(Step step, Basis basis) const {
    const Ring ring = ringOfLength(program.ring, step.length);
    step.degree = leafDegree(ring, basis);
    step.constants = blockConstants(ring, basis, basis.levels);
    return step;
  }

  /// Reads from an argument the polynomial that `expr` names.
  StepId read(unsigned index, const RingExpr &expr) {
    const Argument &argument = kernel.arguments[index];
    Step step;
    step.length = program.ring.n;
    return add(
        staged(accessing(std::move(step), kernel.bufferOf(index), argument.type, expr.element),
               {Stage::Input, expr.basis.levels, argument.name}, expr.loc));
  }

  StepId resize(StepId value, Step::Kind kind, unsigned length) {
    if (steps[value].length == length)
      return value;
    Step step = after(value, kind);
    step.length = length;
    return add(kind == Step::Fold ? staged(step, {Stage::Sum, 0, ""}, step.loc) : step);
  }

  StepId transform(const Transform &transform, StepId value) {
    value = resize(value, Step::Pad, transform.ring.n);
    for (const TransformStep &inTransform : transform.steps) {
      Step step = after(value, inTransform.kind == TransformStep::Level    ? Step::Level
                               : inTransform.kind == TransformStep::Reduce ? Step::Reduce
                                                                           : Step::Rescale);
      // A twist is no instruction, and has to be folded into some multiply.
      step.keepsTwiddles = transform.rescales() && inTransform.twists.empty();
      step.inTransform = &inTransform;
      step.forward = transform.forward;
      step.reducer = inTransform.reducer;
      step.loc = inTransform.loc;
      if (step.kind == Step::Level)
        step = staged(std::move(step), {Stage::Level, inTransform.level, transform.name},
                      inTransform.loc);
      value = add(std::move(step));
    }
    return transform.forward ? value : resize(value, Step::Fold, program.ring.n);
  }

  StepId combine(Step::Kind kind, StepId left, StepId right, const RingExpr &expr) {
    Step step = after(left, kind);
    step.operands.push_back(right);
    return add(staged(std::move(step), {Stage::Sum, expr.basis.levels, ""}, expr.loc));
  }

  /// Products are summed together, so that their wrapped terms share one multiply.
  StepId sum(const RingExpr &expr) {
    std::vector<const RingExpr *> terms, products;
    collectTerms(expr, terms);
    auto isProduct = [](const RingExpr *term) { return term->kind == RingExpr::Mul; };
    llvm::copy_if(terms, std::back_inserter(products), isProduct);
    if (products.size() < 2) {
      const StepId left = build(expr.operands[0]);
      return combine(Step::Add, left, build(expr.operands[1]), expr);
    }
    StepId total = product(products);
    for (const RingExpr *term : terms)
      if (!isProduct(term))
        total = combine(Step::Add, total, build(*term), expr);
    return total;
  }

  StepId withPowerOfX(const RingExpr &expr) {
    Step step;
    step.kind = Step::Monomial;
    step.length = program.ring.n;
    if (expr.kind == RingExpr::Shift)
      step = after(build(expr.operands[0]), Step::Shift);
    step.factor = expr.factor;
    step.power = expr.power;
    step.degree = step.length;
    if (expr.basis.levels > 0 || program.ring.isBinomial())
      step = onLeaves(std::move(step), expr.basis);
    return add(staged(std::move(step), {Stage::Sum, expr.basis.levels, ""}, expr.loc));
  }

  StepId inverse(const RingExpr &expr) {
    Step step = onLeaves(after(build(expr.operands[0]), Step::Inverse), expr.basis);
    step.summation = std::min(summation, Summation::InDoubleWords);
    return add(staged(std::move(step), {Stage::Inverse, expr.basis.levels, ""}, expr.loc));
  }

  std::optional<unsigned> cacheOf(const RingExpr &expr) const {
    return expr.kind == RingExpr::Argument ? findCache(kernel, expr.argument) : std::nullopt;
  }

  bool isPrepared(const RingExpr &expr) const {
    return cacheOf(expr) || (expr.kind == RingExpr::Argument &&
                             kernel.arguments[expr.argument].type.form == Type::WithCompanions);
  }

  /// What is precomputed goes on the right, where a product routine looks for it.
  StepId product(llvm::ArrayRef<const RingExpr *> products) {
    const RingExpr &first = *products[0];
    Step step;
    step.kind = Step::Product;
    auto operand = [&](StepId id) -> unsigned {
      step.operands.push_back(id);
      step.length = steps[id].length;
      return step.operands.size() - 1;
    };
    for (const RingExpr *expr : products) {
      const bool swapped = isPrepared(expr->operands[0]) && !isPrepared(expr->operands[1]);
      const RingExpr &right = expr->operands[!swapped];
      Step::Factors term{operand(build(expr->operands[swapped])), operand(build(right)), {}};
      if (std::optional<unsigned> cache = cacheOf(right))
        term.cache = operand(read(*cache, right));
      step.products.push_back(term);
    }
    step = onLeaves(std::move(step), first.basis);
    const bool lacksPairs = summation == Summation::InPairs && step.degree % 2 != 0;
    step.summation = lacksPairs ? Summation::InDoubleWords : summation;
    for (const Step::Factors &term : step.products)
      if (term.cache)
        steps[step.operands[*term.cache]].summation = step.summation;
    return add(staged(std::move(step), {Stage::Product, first.basis.levels, ""}, first.loc));
  }

  const Program &program;
  const Kernel &kernel;
  llvm::ArrayRef<Order> words;
  Summation summation;
  std::vector<Stage> &stages;
  Steps steps;
  std::map<std::tuple<Step::Kind, llvm::SmallVector<StepId, 2>, const TransformStep *, int64_t,
                      unsigned, RoutineId, unsigned, unsigned, unsigned, std::vector<int64_t>>,
           StepId>
      known;
  std::map<std::tuple<Stage::Kind, unsigned, std::string, std::vector<unsigned>>, unsigned>
      knownStages;
};

} // namespace

Steps buildSteps(const Program &program, const Kernel &kernel, size_t results,
                 llvm::ArrayRef<Order> words, Summation summation, std::vector<Stage> &stages) {
  return StepBuilder(program, kernel, words, summation, stages).run(results);
}

void keepTwiddles(Steps &steps) {
  for (Step &step : steps)
    if (step.kind == Step::Level && step.inTransform->twists.empty())
      step.keepsTwiddles |= step.forward || step.inTransform->level != 0;
}

Steps shareFactors(const Steps &steps, bool inRounds) {
  auto isInPairs = [](const Step &step) {
    return step.summation == Summation::InPairs && !step.isConvolution();
  };
  std::vector<unsigned> uses(steps.size());
  for (const Step &step : llvm::make_filter_range(steps, isInPairs))
    for (const Step::Factors &term : step.products)
      for (const unsigned side : {term.left, term.right})
        ++uses[step.operands[side]];

  Steps result;
  std::vector<StepId> moved;
  std::map<llvm::SmallVector<StepId, 2>, StepId> arranged;
  for (const Step &old : steps) {
    Step step = old;
    for (StepId &operand : step.operands)
      operand = moved[operand];
    for (Step::Factors &term : step.products) {
      auto usesOf = [&](unsigned side) { return uses[old.operands[side]]; };
      if (!isInPairs(step) || (!inRounds && std::max(usesOf(term.left), usesOf(term.right)) < 2))
        continue;
      if (!term.cache && usesOf(term.left) > usesOf(term.right))
        std::swap(term.left, term.right);
      Step arrange = old;
      arrange.kind = Step::Arrange;
      arrange.products.clear();
      arrange.operands = {step.operands[term.right]};
      if (term.cache)
        arrange.operands.push_back(step.operands[*term.cache]);
      const auto [entry, isNew] = arranged.try_emplace(arrange.operands, result.size());
      if (isNew)
        result.push_back(std::move(arrange));
      step.operands[term.right] = step.operands[term.cache.value_or(term.right)] = entry->second;
      term.cache.reset();
      term.isArranged = true;
    }
    moved.push_back(result.size());
    result.push_back(std::move(step));
  }
  return result;
}

} // namespace bfly
