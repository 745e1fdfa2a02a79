// Checks that a transform's steps go through its levels in order, and builds each.

#include "front/Transforms.h"

#include "front/Constants.h"
#include "front/Levels.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr size_t maxSteps = 64;

class TransformBuilder {
public:
  TransformBuilder(const Scope &scope, const Program &program) : scope(scope), program(program) {}

  Expected<Transform> build(const syntax::Transform &definition) {
    BFLY_TRY(Symbol from, scope.lookup(definition.from, Symbol::Basis, "a ring or a basis"));
    BFLY_TRY(Symbol to, scope.lookup(definition.to, Symbol::Basis, "a ring or a basis"));
    transform = {definition.name.text.str(),
                 program.ring,
                 from.type.basis,
                 to.type.basis,
                 from.type.basis.levels == 0,
                 {}};
    if (transform.from.levels != 0 && transform.to.levels != 0)
      return errorAt(definition.to.loc(), "a transform goes from the ring to a basis, or back");
    split = transform.forward ? transform.to : transform.from;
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
  unsigned nextLevel() const { return transform.forward ? done : split.levels - 1 - done; }

  std::string levelsToRun() const {
    if (split.levels == 0)
      return "the basis has no levels, so leave the transform empty";
    return formatv(transform.forward ? "run levels 0..{0}" : "run levels {0}..0", split.levels - 1);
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
      BFLY_TRY(transform.steps.emplace_back(),
               makeLevel(program, transform, nextLevel(), butterfly.index(), step.butterfly.loc()));
      ++done;
      if (level == last)
        return Error::success();
    }
  }

  Error add(const syntax::RescaleStep &rescale) {
    TransformStep &step = transform.steps.emplace_back();
    step.kind = TransformStep::Rescale;
    step.loc = rescale.keyword.loc();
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
      BFLY_CHECK(withIndex.define({"i"}, {Symbol::Formula, formula.unknown()}));
      BFLY_TRY(Formula::Id condition, buildConstant(*reduce.condition, withIndex, formula));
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
  unsigned done = 0;
};

} // namespace

Expected<Transform> buildTransform(const syntax::Transform &definition, const Scope &scope,
                                   const Program &program) {
  return TransformBuilder(scope, program).build(definition);
}

} // namespace bfly
