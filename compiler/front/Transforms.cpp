#include "front/Transforms.h"

#include "front/Constants.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr size_t maxSteps = 64;

using Pair = std::array<int64_t, 2>;

Pair run(const Butterfly &butterfly, llvm::ArrayRef<int64_t> factors, Pair inputs, int64_t q) {
  llvm::SmallVector<int64_t, 8> values;
  for (auto [node, factor] : llvm::zip(butterfly.nodes, factors)) {
    int64_t value = node.kind == ResidueNode::Input ? inputs[node.a] : values[node.a];
    if (node.kind == ResidueNode::Add)
      value += values[node.b];
    if (node.kind == ResidueNode::Sub)
      value -= values[node.b];
    values.push_back(mulMod(value, node.kind == ResidueNode::Scale ? factor : 1, q));
  }
  return {values[butterfly.results[0]], values[butterfly.results[1]]};
}

class TransformBuilder {
public:
  TransformBuilder(const Scope &scope, const Program &program) : scope(scope), program(program) {}

  Expected<Transform> build(const syntax::Transform &definition) {
    BFLY_TRY(Symbol from, scope.lookup(definition.from, Symbol::Basis, "a ring or a basis"));
    BFLY_TRY(Symbol to, scope.lookup(definition.to, Symbol::Basis, "a ring or a basis"));
    transform = {definition.name.text.str(), from.type.basis, to.type.basis, {}};
    if (transform.from.levels != 0 && transform.to.levels != 0)
      return errorAt(definition.to.loc(), "a transform goes from the ring to a basis, or back");
    forward = transform.from.levels == 0;
    split = forward ? transform.to : transform.from;
    if (definition.steps.size() > maxSteps)
      return errorAt(definition.name.loc(),
                     formatv("this transform has more than the limit of {0} steps", maxSteps));

    for (const auto &step : definition.steps)
      BFLY_CHECK(std::visit([&](const auto &s) { return add(s); }, step));
    if (done != split.levels)
      return errorAt(definition.name.loc(),
                     formatv("'{0}' stops before level {1}", transform.name, nextLevel()),
                     levelsToRun());
    return std::move(transform);
  }

private:
  unsigned nextLevel() const { return forward ? done : split.levels - 1 - done; }

  std::string levelsToRun() const {
    if (split.levels == 0)
      return "the basis has no levels, so leave the transform empty";
    return formatv(forward ? "run levels 0..{0}" : "run levels {0}..0", split.levels - 1);
  }

  Error add(const syntax::LevelStep &step) {
    BFLY_TRY(Symbol butterfly, scope.lookup(step.butterfly, Symbol::Butterfly, "a butterfly"));
    BFLY_TRY(Integer first, evaluateConstant(step.levels.front(), scope));
    BFLY_TRY(Integer last, evaluateConstant(step.levels.back(), scope));
    llvm::SMLoc loc = step.levels.front().start;
    for (Integer level = first;; level += first < last ? 1 : -1) {
      if (level < 0 || level >= split.levels)
        return errorAt(loc, "the basis has no level " + toString(level), levelsToRun());
      if (done == split.levels || level != nextLevel())
        return errorAt(loc, "level " + toString(level) + " is out of order", levelsToRun());
      BFLY_CHECK(addLevel(butterfly.index(), step.butterfly.loc()));
      if (level == last)
        return Error::success();
    }
  }

  /// A butterfly is linear, so its results on (1, 0) and (0, 1) decide whether it is right.
  Error addLevel(unsigned index, llvm::SMLoc loc) {
    const Butterfly &butterfly = program.butterflies[index];
    int64_t q = program.ring.q;
    TransformStep step;
    step.loc = loc;
    step.level = nextLevel();
    step.butterfly = index;

    std::vector<int64_t> roots = blockConstants(program.ring, split, step.level + 1);
    int64_t scale = 0;
    for (size_t block = 0; block < roots.size() / 2; ++block) {
      int64_t w = forward ? roots[2 * block] : invMod(roots[2 * block], q);
      BFLY_TRY(step.factors.emplace_back(), factorsOf(butterfly, w, q));
      for (auto [a, b] : {Pair{1, 0}, Pair{0, 1}}) {
        Pair results = run(butterfly, step.factors.back(), {a, b}, q);
        if (scale == 0)
          scale = results[0] == 0 ? 1 : results[0];
        Pair needed = forward ? Pair{a + w * b, a - w * b} : Pair{a + b, (a - b) * w};
        for (int64_t &value : needed)
          value = mulMod(value, scale, q);
        if (results != needed)
          return errorAt(
              loc,
              formatv("'{0}' is wrong for level {1}: for a = {2}, b = {3} and w = {4} it "
                      "gives ({5}, {6}), not ({7}, {8})",
                      butterfly.name, step.level, a, b, w, results[0], results[1], needed[0],
                      needed[1]),
              forward ? "going into a basis, a butterfly computes (a + b * w, a - b * w)"
                      : "leaving a basis, a butterfly computes (a + b, (a - b) * w)");
      }
    }
    // The sum of two residues is twice the low half of the block that they join.
    step.gain = mulMod(scale, forward ? 1 : 2, q);
    transform.steps.push_back(std::move(step));
    ++done;
    return Error::success();
  }

  Error add(const syntax::ReduceStep &reduce) {
    TransformStep step;
    step.kind = TransformStep::Reduce;
    step.loc = reduce.reducer.loc();
    BFLY_TRY(step.reducer, scope.lookupReducer(reduce.reducer, program));
    step.selected.assign(program.ring.n, true);
    if (reduce.condition) {
      Formula formula;
      Scope withIndex(&scope);
      BFLY_CHECK(withIndex.define({"i"}, {Symbol::Term, formula.unknown()}));
      BFLY_TRY(Formula::Term condition, buildConstant(*reduce.condition, withIndex, formula));
      for (unsigned i = 0; i < program.ring.n; ++i) {
        BFLY_TRY(auto values, formula.evaluate(i));
        step.selected[i] = values[condition] != 0;
      }
    }
    transform.steps.push_back(std::move(step));
    return Error::success();
  }

  const Scope &scope;
  const Program &program;
  Transform transform;
  Basis split;
  bool forward = true;
  unsigned done = 0;
};

} // namespace

Expected<Transform> buildTransform(const syntax::Transform &definition, const Scope &scope,
                                   const Program &program) {
  return TransformBuilder(scope, program).build(definition);
}

} // namespace bfly
