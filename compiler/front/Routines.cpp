// Checks a routine's parameters against its kind, and expands its body, calls included, into word
// operations.

#include "front/Routines.h"

#include "front/Constants.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

#include "front/DoubleWords.h"
#include <numeric>

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

struct Signature {
  RoutineKind kind;
  /// The parameter lists it may have, with v for a word, d for a double word and c for a constant.
  std::array<llvm::StringRef, 3> shapes;
  llvm::StringRef example;
};

constexpr Signature signatures[] = {
    {RoutineKind::Reducer, {"v", "vc", "d"}, "(x), (x, const low) or (x: double)"},
    {RoutineKind::Multiplier, {"vc"}, "(x, const w)"},
    {RoutineKind::Product, {"vv"}, "(a, b)"},
    {RoutineKind::Adder, {"vv"}, "(a, b)"},
    {RoutineKind::Subtractor, {"vv", "vvc"}, "(a, b) or (a, b, const m)"},
};

/// A signed product that may be added to a first operand, or subtracted from it.
struct Fused {
  llvm::StringLiteral name;
  std::optional<WordOp> sum;
  /// Whether the result is a double word.
  bool isLong = false;
};

constexpr Fused fusedOperations[] = {
    {"mla", WordOp::Add},         {"mls", WordOp::Sub},         {"smull", {}, true},
    {"smlal", WordOp::Add, true}, {"smlsl", WordOp::Sub, true},
};

class RoutineBuilder {
public:
  RoutineBuilder(const Scope &outer, const Program &program) : scope(&outer), program(program) {}

  Expected<std::optional<Routine>> build(const syntax::Routine &definition) {
    routine.name = definition.name.text;
    routine.loc = definition.name.loc();
    routine.text = definition.text;
    BFLY_CHECK(declareParameters(definition));
    if (definition.condition) {
      BFLY_TRY(Formula::Id condition, constant(*definition.condition));
      if (routine.formula.known(condition) == 0)
        return std::nullopt;
      routine.condition = condition;
    }
    if (definition.scale)
      BFLY_CHECK(declareScale(*definition.scale));
    BFLY_CHECK(declareDomains(definition));
    if (definition.claim) {
      BFLY_TRY(routine.claim, bounds(*definition.claim));
    }
    for (const syntax::Binding &binding : definition.bindings)
      BFLY_CHECK(bind(binding));
    BFLY_TRY(unsigned result, word(definition.result));
    graph.finishWith(result);
    return std::move(routine);
  }

private:
  Error declareParameters(const syntax::Routine &definition) {
    const Signature &signature = *llvm::find_if(
        signatures, [&](const Signature &s) { return toString(s.kind) == definition.kind.text; });
    routine.kind = signature.kind;
    std::string shape;
    for (const syntax::Parameter &parameter : definition.parameters)
      shape += parameter.isConstant ? (parameter.isDouble ? '?' : 'c')
               : parameter.isDouble ? 'd'
                                    : 'v';
    if (!llvm::is_contained(signature.shapes, shape))
      return errorAt(routine.loc, "the parameters of every " + definition.kind.text + " are " +
                                      signature.example);

    for (const syntax::Parameter &parameter : definition.parameters) {
      if (parameter.isConstant && parameter.domain)
        return errorAt(parameter.domain->start, "a constant takes no range",
                       "restrict it with a 'where' clause");
      if (parameter.isConstant) {
        routine.constantName = parameter.name.text;
        ownConstant = routine.formula.unknown();
        BFLY_CHECK(scope.define(parameter.name, {Symbol::Formula, *ownConstant}));
        continue;
      }
      Number &variable = variables.emplace_back();
      if (parameter.isDouble) {
        routine.kind = RoutineKind::Narrowing;
        variable.high = addInput(parameter.name);
      }
      variable.low = addInput(parameter.name);
      BFLY_CHECK(scope.define(parameter.name, {Symbol::Variable, Integer(variables.size() - 1)}));
    }
    return Error::success();
  }

  unsigned addInput(syntax::Token name) {
    const unsigned position = routine.inputs.size();
    routine.inputs.push_back({name.text.str(), program.word});
    return graph.add({WordNode::Input, program.word, position});
  }

  Error declareDomains(const syntax::Routine &definition) {
    if (routine.kind == RoutineKind::Narrowing)
      return declareDoubleDomain(definition.parameters[0].domain.value_or(syntax::Range{}));
    // The variables come first among the parameters.
    for (auto [input, variable, parameter] :
         llvm::zip(routine.inputs, variables, definition.parameters)) {
      BFLY_TRY(input.domain, bounds(parameter.domain.value_or(syntax::Range{})));
      auto end = [&, domain = input.domain](unsigned k) {
        // An end that is not known here, or that is no word, leaves the word signed.
        const Integer limit = program.word.modulus();
        return static_cast<int64_t>(std::clamp(
            routine.formula.known(domain[k]).value_or(k == 0 ? -limit : limit), -limit, limit));
      };
      variable = DoubleWords(graph, {}).ofWord(variable.low, {end(0), end(1)});
    }
    return Error::success();
  }

  /// The compiler tracks a double word by its high word, so it takes the high words for which every
  /// low word is within the range.
  Error declareDoubleDomain(const syntax::Range &range) {
    const WordType type = program.word;
    const Interval any = type.signedRange();
    Integer least = any.lo, most = any.hi;
    if (!range.ends.empty()) {
      BFLY_TRY(const Integer lo, evaluateConstant(range.ends[0], scope));
      BFLY_TRY(const Integer hi, evaluateConstant(range.ends[1], scope));
      if (lo >> type.bits < any.lo || hi >> type.bits > any.hi)
        return errorAt(range.start, "this range is too wide for a signed double word");
      least = -(-lo >> type.bits);
      most = ((hi + 1) >> type.bits) - 1;
      if (least > most)
        return errorAt(range.start, "this range is too narrow for a double word",
                       "it must hold at least the 2^" + llvm::Twine(type.bits) +
                           " values of one high word");
    }
    Formula &formula = routine.formula;
    routine.inputs[0].domain = {formula.literal(least), formula.literal(most)};
    routine.inputs[1].domain = {formula.literal(0), formula.literal(type.modulus() - 1)};
    variables[0].least = least * type.modulus();
    variables[0].most = (most + 1) * type.modulus() - 1;
    return Error::success();
  }

  Error bind(const syntax::Binding &binding) {
    if (binding.isConstant) {
      BFLY_TRY(const Formula::Id value, constant(binding.value));
      return scope.define(binding.name, {Symbol::Formula, value});
    }
    BFLY_TRY(const Number value,
             isConstant(binding.value) ? named(binding.value) : number(binding.value));
    variables.push_back(value);
    return scope.define(binding.name, {Symbol::Variable, Integer(variables.size() - 1)});
  }

  Error declareScale(const Expr &scale) {
    if (routine.kind != RoutineKind::Reducer && routine.kind != RoutineKind::Narrowing)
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

  const Routine *calleeOf(const Expr &call) const {
    const Symbol *symbol = scope.find(call.token.text);
    return symbol && symbol->kind == Symbol::Routine ? &program.routines[symbol->index()] : nullptr;
  }

  static std::vector<std::string> builtins() {
    std::vector<std::string> names{"low", "high", "unsigned"};
    for (const Fused &row : fusedOperations)
      names.push_back(row.name.str());
    for (const WordOpInfo &op : wordOps())
      names.push_back(op.name.str());
    return names;
  }

  /// An operation on words gives a word, even if its operands are constants.
  bool isConstant(const Expr &expr) const {
    if (expr.kind == Expr::Call &&
        (calleeOf(expr) || llvm::is_contained(builtins(), expr.token.text)))
      return false;
    if (expr.kind == Expr::Name)
      return scope.isConstant(expr);
    return expr.kind == Expr::Tuple ||
           llvm::all_of(expr.operands, [&](const Expr &e) { return isConstant(e); });
  }

  /// The node of an expression where a word is wanted. A double word gives its low word, and a
  /// constant must fit.
  Expected<unsigned> word(const Expr &expr) {
    if (isConstant(expr)) {
      BFLY_TRY(const Formula::Id value, constant(expr));
      return graph.constant(value, expr.start);
    }
    BFLY_TRY(const Number value, number(expr));
    return value.low;
  }

  /// A constant that `let` makes a word.
  Expected<Number> named(const Expr &expr) {
    BFLY_TRY(const unsigned node, word(expr));
    const auto value = static_cast<int64_t>(graph.valueOf(node).value_or(INT64_MAX));
    return DoubleWords(graph, expr.start).ofWord(node, {value, value});
  }

  Expected<Number> number(const Expr &expr) {
    BFLY_CHECK(checkBudget(routine.formula, routine.nodes.size(), expr.start));
    DoubleWords doubles(graph, expr.token.loc());
    if (isConstant(expr)) {
      BFLY_TRY(const Formula::Id value, constant(expr));
      if (routine.kind == RoutineKind::Multiplier && value == ownConstant)
        return doubles.ofConstant(value, {{0, program.ring.q - 1}});
      return doubles.ofConstant(value, routine.formula.bounds(value));
    }
    if (expr.kind == Expr::Name)
      return variables[scope.find(expr.token.text)->index()];
    if (expr.kind == Expr::Call)
      return call(expr);

    const llvm::StringRef op = expr.token.text;
    if (!llvm::is_contained({"+", "-", "*", "<<", ">>"}, op))
      return errorAt(expr.token.loc(), "'" + op + "' does not apply to words",
                     "use + - * << >>, or name a word operation, as in and(a, b) or cmpgt(a, b)");
    BFLY_TRY(const Number x, number(expr.operands[0]));
    if (expr.kind == Expr::Negate)
      return doubles.sum(doubles.ofConstant(routine.formula.literal(0), {}), x, true);
    if (op == "<<" || op == ">>") {
      BFLY_TRY(const unsigned by, distance(expr.operands[1], 2 * program.word.bits));
      return op == "<<" ? doubles.shiftLeft(x, by) : doubles.shiftRight(x, by);
    }
    BFLY_TRY(const Number y, number(expr.operands[1]));
    return op == "*" ? doubles.product(x, y) : doubles.sum(x, y, op == "-");
  }

  Expected<unsigned> distance(const Expr &expr, unsigned limit) {
    BFLY_TRY(const unsigned node, word(expr));
    const Integer value = graph.valueOf(node).value_or(-1);
    if (value < 0 || value >= limit)
      return errorAt(expr.start, "a shift needs a fixed distance in 0.." + llvm::Twine(limit - 1));
    return value;
  }

  Expected<Number> call(const Expr &expr) {
    DoubleWords doubles(graph, expr.start);
    const llvm::StringRef name = expr.token.text;
    const WordType type = program.word;
    if (const Routine *callee = calleeOf(expr)) {
      BFLY_TRY(const unsigned result, expand(*callee, expr));
      return doubles.ofWord(result, type.signedRange());
    }
    for (const WordOpInfo &op : wordOps())
      if (op.name == name) {
        BFLY_TRY(const unsigned result, operation(op, expr));
        return doubles.ofWord(result, type.signedRange());
      }
    for (const Fused &row : fusedOperations)
      if (row.name == name)
        return fused(row, expr);
    if (!llvm::is_contained(builtins(), name))
      return scope.lookup(expr.token, Symbol::Routine, "a word operation", builtins()).takeError();
    BFLY_CHECK(checkArity(expr, 1));
    BFLY_TRY(const Number x, number(expr.operands[0]));
    return doubles.ofWord(name == "high" ? doubles.highOf(x) : x.low,
                          name == "unsigned" ? type.unsignedRange() : type.signedRange());
  }

  Expected<Number> fused(const Fused &row, const Expr &call) {
    BFLY_CHECK(checkArity(call, row.sum ? 3 : 2));
    DoubleWords doubles(graph, call.start);
    auto asSigned = [&](unsigned node) { return doubles.ofWord(node, program.word.signedRange()); };
    BFLY_TRY(const unsigned a, word(call.operands.end()[-2]));
    BFLY_TRY(const unsigned b, word(call.operands.back()));
    if (!row.isLong) {
      BFLY_TRY(const unsigned first, word(call.operands[0]));
      const unsigned product = graph.apply(WordOp::MulLow, {a, b}, call.start);
      return asSigned(graph.apply(*row.sum, {first, product}, call.start));
    }
    const Number product = doubles.product(asSigned(a), asSigned(b));
    if (!row.sum)
      return product;
    BFLY_TRY(const Number first, number(call.operands[0]));
    return doubles.sum(first, product, row.sum == WordOp::Sub);
  }

  Expected<unsigned> operation(const WordOpInfo &op, const Expr &call) {
    BFLY_CHECK(checkArity(call, op.arity));
    llvm::SmallVector<unsigned, 3> operands;
    for (const Expr &operand : call.operands) {
      BFLY_TRY(operands.emplace_back(), word(operand));
    }
    if (op.family == WordOpInfo::Shift)
      BFLY_CHECK(distance(call.operands.back(), program.word.bits).takeError());
    return graph.apply(op.op, operands, call.start);
  }

  /// The nodes that a call gives for the callee's inputs.
  Expected<llvm::SmallVector<unsigned, 2>> inputsFor(const Routine &callee, const Expr &call) {
    if (callee.kind == RoutineKind::Narrowing) {
      BFLY_CHECK(checkArity(call, 1));
      BFLY_TRY(const Number x, number(call.operands[0]));
      return llvm::SmallVector<unsigned, 2>{DoubleWords(graph, call.start).highOf(x), x.low};
    }
    BFLY_CHECK(checkArity(call, callee.inputs.size() + !callee.constantName.empty()));
    llvm::SmallVector<unsigned, 2> inputs;
    for (size_t i = 0; i < callee.inputs.size(); ++i) {
      BFLY_TRY(inputs.emplace_back(), word(call.operands[i]));
    }
    return inputs;
  }

  Expected<unsigned> expand(const Routine &callee, const Expr &call) {
    BFLY_TRY(const auto inputs, inputsFor(callee, call));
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
      moved.push_back(node.kind == WordNode::Input ? inputs[node.input] : graph.add(node));
    }
    BFLY_CHECK(checkBudget(routine.formula, routine.nodes.size(), call.start));
    return moved.back();
  }

  Scope scope;
  const Program &program;
  Routine routine;
  WordGraph graph{routine, program.word};
  /// What each variable of the scope stands for.
  std::vector<Number> variables;
  /// The constant that the routine takes.
  std::optional<Formula::Id> ownConstant;
};

} // namespace

Expected<std::optional<Routine>> buildRoutine(const syntax::Routine &definition, const Scope &scope,
                                              const Program &program) {
  return RoutineBuilder(scope, program).build(definition);
}

} // namespace bfly
