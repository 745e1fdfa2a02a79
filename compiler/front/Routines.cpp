// Checks a routine's parameters against its kind, and expands its body, calls included, into word
// operations.

#include "front/Routines.h"

#include "front/Constants.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

struct Signature {
  RoutineKind kind;
  /// The parameter lists it may have, with v for a variable and c for a constant.
  std::array<llvm::StringRef, 2> shapes;
  llvm::StringRef example;
};

constexpr Signature signatures[] = {
    {RoutineKind::Reducer, {"v", "vc"}, "(x) or (x, const low)"},
    {RoutineKind::Multiplier, {"vc"}, "(x, const w)"},
    {RoutineKind::Product, {"vv"}, "(a, b)"},
    {RoutineKind::Adder, {"vv"}, "(a, b)"},
    {RoutineKind::Subtractor, {"vv", "vvc"}, "(a, b) or (a, b, const m)"},
};

class RoutineBuilder {
public:
  RoutineBuilder(const Scope &outer, const Program &program) : scope(&outer), program(program) {}

  Expected<std::optional<Routine>> build(const syntax::Routine &definition) {
    routine.name = definition.name.text;
    routine.loc = definition.name.loc();
    BFLY_CHECK(declareParameters(definition));
    if (definition.condition) {
      BFLY_TRY(Formula::Id condition, constant(*definition.condition));
      if (routine.formula.known(condition) == 0)
        return std::nullopt;
      routine.condition = condition;
    }
    if (definition.scale)
      BFLY_CHECK(declareScale(*definition.scale));
    // The variables come first among the parameters.
    for (auto [input, parameter] : llvm::zip(routine.inputs, definition.parameters)) {
      BFLY_TRY(input.domain, bounds(parameter.domain.value_or(syntax::Range{})));
    }
    if (definition.claim) {
      BFLY_TRY(routine.claim, bounds(*definition.claim));
    }
    for (const syntax::Binding &binding : definition.bindings) {
      BFLY_TRY(unsigned value, binding.isConstant ? constant(binding.value) : word(binding.value));
      BFLY_CHECK(scope.define(binding.name,
                              {binding.isConstant ? Symbol::Formula : Symbol::Variable, value}));
    }
    BFLY_TRY(unsigned result, word(definition.result));
    keepOnlyAncestorsOf(result);
    return std::move(routine);
  }

private:
  Error declareParameters(const syntax::Routine &definition) {
    const Signature &signature = *llvm::find_if(
        signatures, [&](const Signature &s) { return toString(s.kind) == definition.kind.text; });
    routine.kind = signature.kind;
    std::string shape;
    for (const syntax::Parameter &parameter : definition.parameters)
      shape += parameter.isConstant ? 'c' : 'v';
    if (!llvm::is_contained(signature.shapes, shape))
      return errorAt(routine.loc, "the parameters of every " + definition.kind.text + " are " +
                                      signature.example);

    for (const syntax::Parameter &parameter : definition.parameters) {
      if (parameter.isConstant && parameter.domain)
        return errorAt(parameter.domain->start, "a constant takes no range",
                       "restrict it with a 'where' clause");
      if (parameter.isConstant) {
        routine.constantName = parameter.name.text;
        BFLY_CHECK(scope.define(parameter.name, {Symbol::Formula, routine.formula.unknown()}));
        continue;
      }
      unsigned position = routine.inputs.size();
      routine.inputs.push_back({parameter.name.text.str(), program.word});
      BFLY_CHECK(scope.define(parameter.name,
                              {Symbol::Variable, add({WordNode::Input, program.word, position})}));
    }
    return Error::success();
  }

  Error declareScale(const Expr &scale) {
    if (routine.kind != RoutineKind::Reducer)
      return errorAt(scale.start, "only a reducer declares a scale",
                     routine.kind == RoutineKind::Product ? "remove it: a product's is derived"
                                                          : "");
    BFLY_TRY(Formula::Id value, constant(scale));
    const std::optional<Integer> factor = routine.formula.known(value);
    if (!factor)
      return errorAt(scale.start, "a scale cannot depend on '" + routine.constantName + "'");
    const int64_t q = program.ring.q;
    routine.factor = modulo(static_cast<int64_t>(*factor % q), q);
    if (std::gcd(routine.factor, q) != 1)
      return errorAt(scale.start,
                     "the scale " + toString(*factor) + " has no inverse mod " + llvm::Twine(q));
    return Error::success();
  }

  Expected<Formula::Id> constant(const Expr &expr) {
    return buildConstant(expr, scope, routine.formula);
  }

  Expected<Routine::Bounds> bounds(const syntax::Range &range) {
    Interval any = program.word.signedRange();
    if (range.ends.empty())
      return Routine::Bounds{routine.formula.literal(any.lo), routine.formula.literal(any.hi)};
    BFLY_TRY(Formula::Id lo, constant(range.ends[0]));
    BFLY_TRY(Formula::Id hi, constant(range.ends[1]));
    return Routine::Bounds{lo, hi};
  }

  /// Returns the node that computes an expression.
  Expected<unsigned> word(const Expr &expr) {
    BFLY_CHECK(checkBudget(routine.formula, routine.nodes.size(), expr.start));
    if (expr.kind == Expr::Call) {
      const Symbol *symbol = scope.find(expr.token.text);
      if (symbol && symbol->kind == Symbol::Routine)
        return expand(program.routines[symbol->index()], expr);
      for (const WordOpInfo &op : wordOps())
        if (op.name == expr.token.text)
          return operation(op, expr);
    }
    if (scope.isConstant(expr) || expr.kind == Expr::Tuple) {
      BFLY_TRY(Formula::Id value, constant(expr));
      return add(
          {.kind = WordNode::Constant, .type = program.word, .constant = value, .loc = expr.start});
    }
    if (expr.kind == Expr::Name)
      return scope.find(expr.token.text)->index();
    if (expr.kind != Expr::Call)
      return errorAt(expr.token.loc(), "'" + expr.token.text + "' does not apply to words",
                     "name the word operation, as in add(a, b), sub(a, b) or mullo(a, b)");
    std::vector<std::string> names;
    for (const WordOpInfo &op : wordOps())
      names.push_back(op.name.str());
    return scope.lookup(expr.token, Symbol::Routine, "a word operation", names).takeError();
  }

  Expected<unsigned> operation(const WordOpInfo &op, const Expr &call) {
    BFLY_CHECK(checkArity(call, op.arity));
    llvm::SmallVector<unsigned, 3> operands;
    for (const Expr &operand : call.operands) {
      BFLY_TRY(operands.emplace_back(), word(operand));
    }
    if (op.family == WordOpInfo::Shift) {
      std::optional<Integer> distance = valueOf(routine.nodes[operands.back()]);
      if (!distance || *distance < 0 || *distance >= program.word.bits)
        return errorAt(call.operands.back().start, "a shift needs a fixed distance in 0.." +
                                                       llvm::Twine(program.word.bits - 1));
    }
    return add({.kind = WordNode::Operation,
                .type = program.word,
                .op = op.op,
                .operands = operands,
                .loc = call.start});
  }

  Expected<unsigned> expand(const Routine &callee, const Expr &call) {
    BFLY_CHECK(checkArity(call, callee.inputs.size() + !callee.constantName.empty()));
    llvm::SmallVector<unsigned, 2> inputs;
    for (size_t i = 0; i < callee.inputs.size(); ++i) {
      BFLY_TRY(inputs.emplace_back(), word(call.operands[i]));
    }
    Formula::Id argument = 0;
    if (!callee.constantName.empty()) {
      BFLY_TRY(argument, constant(call.operands.back()));
    }
    BFLY_TRY(auto constants, routine.formula.splice(callee.formula, argument));

    std::vector<unsigned> moved;
    for (WordNode node : callee.nodes) {
      if (node.kind == WordNode::Constant)
        node.constant = constants[node.constant];
      for (unsigned &operand : node.operands)
        operand = moved[operand];
      moved.push_back(node.kind == WordNode::Input ? inputs[node.input] : add(node));
    }
    BFLY_CHECK(checkBudget(routine.formula, routine.nodes.size(), call.start));
    return moved.back();
  }

  std::optional<Integer> valueOf(const WordNode &node) const {
    return node.kind == WordNode::Constant ? routine.formula.known(node.constant) : std::nullopt;
  }

  /// Shares a node that is already there, so that a routine's cost is what it executes.
  unsigned add(const WordNode &node) {
    auto key = [](const WordNode &n) {
      return std::tie(n.kind, n.type, n.input, n.constant, n.op, n.operands);
    };
    for (auto [index, other] : llvm::enumerate(routine.nodes))
      if (key(node) == key(other) ||
          (valueOf(node) && node.type == other.type && valueOf(node) == valueOf(other)))
        return index;
    routine.nodes.push_back(node);
    return routine.nodes.size() - 1;
  }

  void keepOnlyAncestorsOf(unsigned result) {
    std::vector<bool> live(result + 1);
    live[result] = true;
    for (unsigned index = result + 1; index-- > 0;)
      for (const unsigned operand : routine.nodes[index].operands)
        live[operand] = live[operand] || live[index];

    std::vector<WordNode> kept;
    std::vector<unsigned> moved;
    for (auto [isLive, node] : llvm::zip(live, routine.nodes)) {
      moved.push_back(kept.size());
      for (unsigned &operand : node.operands)
        operand = moved[operand];
      if (isLive)
        kept.push_back(node);
    }
    routine.nodes = std::move(kept);
  }

  Scope scope;
  const Program &program;
  Routine routine;
};

} // namespace

Expected<std::optional<Routine>> buildRoutine(const syntax::Routine &definition, const Scope &scope,
                                              const Program &program) {
  return RoutineBuilder(scope, program).build(definition);
}

} // namespace bfly
