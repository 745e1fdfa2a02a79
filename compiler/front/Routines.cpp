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
      BFLY_TRY(Formula::Term condition, constant(*definition.condition));
      if (routine.formula.known(condition) == 0)
        return std::nullopt;
      routine.condition = condition;
    }
    if (definition.scale)
      BFLY_CHECK(declareScale(*definition.scale));
    for (const syntax::Parameter &parameter : definition.parameters)
      if (!parameter.isConstant) {
        BFLY_TRY(routine.domains.emplace_back(),
                 bounds(parameter.domain.value_or(syntax::Range{})));
      }
    if (definition.claim) {
      BFLY_TRY(routine.claim, bounds(*definition.claim));
    }
    for (const syntax::Binding &binding : definition.bindings) {
      BFLY_TRY(unsigned value, binding.isConstant ? constant(binding.value) : word(binding.value));
      BFLY_CHECK(scope.define(binding.name,
                              {binding.isConstant ? Symbol::Term : Symbol::Variable, value}));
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
        BFLY_CHECK(scope.define(parameter.name, {Symbol::Term, routine.formula.unknown()}));
        continue;
      }
      unsigned position = routine.inputNames.size();
      routine.inputNames.push_back(parameter.name.text.str());
      BFLY_CHECK(scope.define(parameter.name,
                              {Symbol::Variable, add({WordNode::Input, {}, position, 0, {}})}));
    }
    return Error::success();
  }

  Error declareScale(const Expr &scale) {
    if (routine.kind != RoutineKind::Reducer)
      return errorAt(scale.start, "only a reducer declares a scale",
                     routine.kind == RoutineKind::Product ? "remove it: a product's is derived"
                                                          : "");
    BFLY_TRY(Formula::Term term, constant(scale));
    const std::optional<Integer> factor = routine.formula.known(term);
    if (!factor)
      return errorAt(scale.start, "a scale cannot depend on '" + routine.constantName + "'");
    const int64_t q = program.ring.q;
    routine.factor = modulo(static_cast<int64_t>(*factor % q), q);
    if (std::gcd(routine.factor, q) != 1)
      return errorAt(scale.start,
                     "the scale " + toString(*factor) + " has no inverse mod " + llvm::Twine(q));
    return Error::success();
  }

  Expected<Formula::Term> constant(const Expr &expr) {
    return buildConstant(expr, scope, routine.formula);
  }

  Expected<Routine::Bounds> bounds(const syntax::Range &range) {
    Interval any = program.word.signedRange();
    if (range.ends.empty())
      return Routine::Bounds{routine.formula.literal(any.lo), routine.formula.literal(any.hi)};
    BFLY_TRY(Formula::Term lo, constant(range.ends[0]));
    BFLY_TRY(Formula::Term hi, constant(range.ends[1]));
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
      BFLY_TRY(Formula::Term term, constant(expr));
      return add({WordNode::Constant, {}, term, 0, expr.start});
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
    BFLY_CHECK(checkArity(call, 2));
    if (op.narrowOnly && program.word.bits > 16)
      return errorAt(call.start,
                     "'" + op.name + "' does not exist for words of " +
                         llvm::Twine(program.word.bits) + " bits",
                     "write it with other operations, or add 'where bits == 16'");
    BFLY_TRY(unsigned a, word(call.operands[0]));
    BFLY_TRY(unsigned b, word(call.operands[1]));
    if (op.family == WordOpInfo::Shift) {
      std::optional<Integer> distance = valueOf(routine.nodes[b]);
      if (!distance || *distance < 0 || *distance >= program.word.bits)
        return errorAt(call.operands[1].start, "a shift needs a fixed distance in 0.." +
                                                   llvm::Twine(program.word.bits - 1));
    }
    return add({WordNode::Operation, op.op, a, b, call.start});
  }

  Expected<unsigned> expand(const Routine &callee, const Expr &call) {
    BFLY_CHECK(checkArity(call, callee.inputNames.size() + !callee.constantName.empty()));
    llvm::SmallVector<unsigned, 2> inputs;
    for (size_t i = 0; i < callee.inputNames.size(); ++i) {
      BFLY_TRY(inputs.emplace_back(), word(call.operands[i]));
    }
    Formula::Term argument = 0;
    if (!callee.constantName.empty()) {
      BFLY_TRY(argument, constant(call.operands.back()));
    }
    BFLY_TRY(auto terms, routine.formula.splice(callee.formula, argument));

    std::vector<unsigned> moved;
    for (WordNode node : callee.nodes) {
      if (node.kind == WordNode::Constant)
        node.a = terms[node.a];
      if (node.kind == WordNode::Operation)
        std::tie(node.a, node.b) = std::pair(moved[node.a], moved[node.b]);
      moved.push_back(node.kind == WordNode::Input ? inputs[node.a] : add(node));
    }
    BFLY_CHECK(checkBudget(routine.formula, routine.nodes.size(), call.start));
    return moved.back();
  }

  std::optional<Integer> valueOf(const WordNode &node) const {
    return node.kind == WordNode::Constant ? routine.formula.known(node.a) : std::nullopt;
  }

  /// Shares a node that is already there, so that a routine's cost is what it executes.
  unsigned add(const WordNode &node) {
    for (auto [index, other] : llvm::enumerate(routine.nodes))
      if (std::tie(node.kind, node.op, node.a, node.b) ==
              std::tie(other.kind, other.op, other.a, other.b) ||
          (valueOf(node) && valueOf(node) == valueOf(other)))
        return index;
    routine.nodes.push_back(node);
    return routine.nodes.size() - 1;
  }

  void keepOnlyAncestorsOf(unsigned result) {
    std::vector<bool> live(result + 1);
    live[result] = true;
    for (unsigned index = result + 1; index-- > 0;)
      if (const WordNode &node = routine.nodes[index];
          live[index] && node.kind == WordNode::Operation)
        live[node.a] = live[node.b] = true;

    std::vector<WordNode> kept;
    std::vector<unsigned> moved;
    for (auto [isLive, node] : llvm::zip(live, routine.nodes)) {
      moved.push_back(kept.size());
      if (isLive && node.kind == WordNode::Operation)
        std::tie(node.a, node.b) = std::pair(moved[node.a], moved[node.b]);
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
