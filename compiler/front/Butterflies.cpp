// Turns the body of a butterfly into a list of sums, differences and multiplies by constants.

#include "front/Butterflies.h"

#include "front/Constants.h"

#include "llvm/ADT/STLExtras.h"

using bfly::syntax::Expr;
using llvm::Expected;

namespace bfly {
namespace {

class ButterflyBuilder {
public:
  ButterflyBuilder(const Scope &outer, const Program &program) : scope(&outer), program(program) {}

  Expected<Butterfly> build(const syntax::Routine &definition) {
    butterfly.name = definition.name.text;
    butterfly.loc = definition.name.loc();
    const auto &parameters = definition.parameters;
    std::string shape;
    for (const syntax::Parameter &parameter : parameters)
      shape += parameter.isDouble ? 'd' : parameter.isConstant ? 'c' : 'v';
    if (shape != "vvc" && shape != "vvvcc")
      return errorAt(butterfly.loc, "the parameters of every butterfly are (a, b, const w)",
                     "for radix 3 they are (a, b, c, const w, const u)");
    if (definition.scale)
      return errorAt(definition.scale->start, "a butterfly takes no scale: the compiler infers it");
    if (definition.claim || llvm::any_of(parameters, [](auto &p) { return p.domain.has_value(); }))
      return errorAt(butterfly.loc, "a butterfly takes no ranges: the compiler infers them");
    const unsigned radix = llvm::count(shape, 'v');
    for (unsigned position = 0; position < parameters.size(); ++position)
      BFLY_CHECK(scope.define(
          parameters[position].name,
          position < radix ? Symbol{Symbol::Variable, add({ResidueNode::Input, {}, {}, position})}
                           : Symbol{Symbol::Formula, butterfly.formula.unknown(position - radix)}));

    for (const syntax::Binding &binding : definition.bindings) {
      BFLY_TRY(unsigned value,
               binding.isConstant ? constant(binding.value) : residue(binding.value));
      BFLY_CHECK(scope.define(binding.name,
                              {binding.isConstant ? Symbol::Formula : Symbol::Variable, value}));
    }
    const Expr &results = definition.result;
    if (results.kind != Expr::Tuple || results.operands.size() != radix)
      return errorAt(results.start, radix == 2
                                        ? "a butterfly returns a pair, such as (a + t, a - t)"
                                        : "a butterfly of radix 3 returns three residues");
    for (const Expr &expr : results.operands) {
      BFLY_TRY(butterfly.results.emplace_back(), residue(expr));
    }
    return std::move(butterfly);
  }

private:
  Expected<Formula::Id> constant(const Expr &expr) {
    return buildConstant(expr, scope, butterfly.formula);
  }

  Expected<unsigned> residue(const Expr &expr) {
    BFLY_CHECK(checkBudget(butterfly.formula, butterfly.nodes.size(), expr.start));
    llvm::SMLoc loc = expr.token.loc();
    if (expr.kind == Expr::Name) {
      BFLY_TRY(Symbol symbol, scope.lookup(expr.token, Symbol::Variable, "a residue"));
      return symbol.index();
    }
    if (expr.kind == Expr::Negate) {
      BFLY_TRY(unsigned operand, residue(expr.operands[0]));
      return add({.kind = ResidueNode::Scale,
                  .operands = {operand},
                  .loc = loc,
                  .factor = butterfly.formula.literal(-1)});
    }
    if (expr.kind == Expr::Call) {
      BFLY_TRY(RoutineId reducer, scope.lookupReducer(expr.token, program));
      BFLY_CHECK(checkArity(expr, 1));
      BFLY_TRY(unsigned operand, residue(expr.operands[0]));
      return add(
          {.kind = ResidueNode::Reduce, .operands = {operand}, .loc = loc, .reducer = reducer});
    }
    if (expr.kind == Expr::Binary && expr.token.text == "*") {
      bool factorFirst = scope.isConstant(expr.operands[0]);
      BFLY_TRY(unsigned operand, residue(expr.operands[factorFirst]));
      BFLY_TRY(Formula::Id factor, constant(expr.operands[!factorFirst]));
      return add({.kind = ResidueNode::Scale, .operands = {operand}, .loc = loc, .factor = factor});
    }
    if (expr.kind != Expr::Binary || (expr.token.text != "+" && expr.token.text != "-"))
      return errorAt(loc, "a butterfly only adds and subtracts residues, and multiplies them by "
                          "constants");
    BFLY_TRY(unsigned a, residue(expr.operands[0]));
    BFLY_TRY(unsigned b, residue(expr.operands[1]));
    return add({expr.token.text == "+" ? ResidueNode::Add : ResidueNode::Sub, {a, b}, loc});
  }

  unsigned add(const ResidueNode &node) {
    butterfly.nodes.push_back(node);
    return butterfly.nodes.size() - 1;
  }

  Scope scope;
  const Program &program;
  Butterfly butterfly;
};

} // namespace

Expected<std::optional<Butterfly>> buildButterfly(const syntax::Routine &definition,
                                                  const Scope &scope, const Program &program) {
  if (definition.condition) {
    BFLY_TRY(Integer holds, evaluateConstant(*definition.condition, scope));
    if (holds == 0)
      return std::nullopt;
  }
  return ButterflyBuilder(scope, program).build(definition);
}

} // namespace bfly
