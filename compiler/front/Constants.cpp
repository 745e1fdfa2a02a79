// The operators and functions of constant expressions, and the limits on their size.

#include "front/Constants.h"

#include "llvm/ADT/STLExtras.h"

using bfly::syntax::Expr;
using llvm::Expected;

namespace bfly {
namespace {

constexpr size_t maxTerms = 4096;
constexpr size_t maxExpanded = 256;

struct Operator {
  llvm::StringLiteral name;
  ConstOp op;
  /// For a function, how many arguments it takes. A rounding takes 1, which is a quotient.
  unsigned arity = 2;
  bool swapped = false;
};

constexpr Operator infixOperators[] = {
    {"+", ConstOp::Add},           {"-", ConstOp::Sub},
    {"*", ConstOp::Mul},           {"/", ConstOp::DivExact},
    {"%", ConstOp::Mod},           {"^", ConstOp::Power},
    {"<", ConstOp::Less},          {"<=", ConstOp::LessEqual},
    {">", ConstOp::Less, 2, true}, {">=", ConstOp::LessEqual, 2, true},
    {"==", ConstOp::Equal},        {"!=", ConstOp::NotEqual},
    {"&&", ConstOp::And},          {"||", ConstOp::Or},
};

constexpr Operator functions[] = {
    {"floor", ConstOp::DivFloor, 1}, {"ceil", ConstOp::DivCeil, 1}, {"round", ConstOp::DivRound, 1},
    {"abs", ConstOp::Abs, 1},        {"log2", ConstOp::Log2, 1},    {"min", ConstOp::Min},
    {"max", ConstOp::Max},           {"centre", ConstOp::Centre},   {"center", ConstOp::Centre},
    {"inverse", ConstOp::Inverse},   {"pow", ConstOp::PowerMod, 3}, {"gcd", ConstOp::Gcd},
    {"bitrev", ConstOp::BitReverse},
};

const Operator *findOperator(llvm::ArrayRef<Operator> table, llvm::StringRef name) {
  const auto *found = llvm::find_if(table, [&](const Operator &op) { return op.name == name; });
  return found == table.end() ? nullptr : found;
}

Expected<Formula::Id> buildInteger(syntax::Token token, Formula &formula) {
  llvm::StringRef digits = token.text;
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t value = 0;
  if (!digits.getAsInteger(radix, value))
    return formula.literal(value);
  if (digits.find_first_not_of("0123456789") == llvm::StringRef::npos && !digits.empty())
    return errorAt(token.loc(), "this number is beyond the limit of 2^64 for a literal");
  return errorAt(token.loc(), "'" + token.text + "' is not a number",
                 radix == 10 ? "write a product with '*'" : "");
}

Expected<Formula::Id> buildOperation(const Operator &op, llvm::ArrayRef<Expr> operands,
                                     llvm::SMLoc loc, const Scope &scope, Formula &formula) {
  llvm::SmallVector<Formula::Id, 3> terms;
  for (const Expr &operand : operands) {
    BFLY_TRY(terms.emplace_back(), buildConstant(operand, scope, formula));
  }
  if (op.swapped)
    std::swap(terms[0], terms[1]);
  return formula.apply(op.op, terms, loc);
}

/// As in C, a right shift rounds down.
Expected<Formula::Id> buildShift(const Expr &shift, const Scope &scope, Formula &formula) {
  const llvm::SMLoc loc = shift.token.loc();
  BFLY_TRY(const Formula::Id value, buildConstant(shift.operands[0], scope, formula));
  BFLY_TRY(const Formula::Id distance, buildConstant(shift.operands[1], scope, formula));
  BFLY_TRY(const Formula::Id power,
           formula.apply(ConstOp::Power, {formula.literal(2), distance}, loc));
  return formula.apply(shift.token.text == "<<" ? ConstOp::Mul : ConstOp::DivFloor, {value, power},
                       loc);
}

Expected<Formula::Id> buildCall(const Expr &call, const Scope &scope, Formula &formula) {
  const Operator *function = findOperator(functions, call.token.text);
  if (!function) {
    std::vector<std::string> names;
    for (const Operator &known : functions)
      names.push_back(known.name.str());
    return scope.lookup(call.token, {}, "a function of constants", names).takeError();
  }
  BFLY_CHECK(checkArity(call, function->arity));
  if (!llvm::is_contained({ConstOp::DivFloor, ConstOp::DivCeil, ConstOp::DivRound}, function->op))
    return buildOperation(*function, call.operands, call.token.loc(), scope, formula);
  const Expr &quotient = call.operands[0];
  if (quotient.kind != Expr::Binary || quotient.token.text != "/")
    return errorAt(quotient.start, "'" + call.token.text + "' rounds a quotient",
                   "write " + call.token.text + "(a / b)");
  return buildOperation(*function, quotient.operands, quotient.token.loc(), scope, formula);
}

} // namespace

Expected<Formula::Id> buildConstant(const Expr &expr, const Scope &scope, Formula &formula) {
  BFLY_CHECK(checkBudget(formula, 0, expr.start));
  switch (expr.kind) {
  case Expr::Integer:
    return buildInteger(expr.token, formula);
  case Expr::Name: {
    BFLY_TRY(Symbol symbol,
             scope.lookup(expr.token, {Symbol::Param, Symbol::Formula}, "a constant"));
    return symbol.kind == Symbol::Param ? formula.literal(symbol.value) : symbol.index();
  }
  case Expr::Call:
    return buildCall(expr, scope, formula);
  case Expr::Negate: {
    BFLY_TRY(Formula::Id operand, buildConstant(expr.operands[0], scope, formula));
    return formula.apply(ConstOp::Sub, {formula.literal(0), operand}, expr.start);
  }
  case Expr::Binary:
    if (expr.token.text == "<<" || expr.token.text == ">>")
      return buildShift(expr, scope, formula);
    return buildOperation(*findOperator(infixOperators, expr.token.text), expr.operands,
                          expr.token.loc(), scope, formula);
  case Expr::Index:
    return errorAt(expr.token.loc(), "only an array of polynomials takes an index");
  case Expr::Tuple:
    break;
  }
  return errorAt(expr.start, "only a butterfly or a kernel returns several values");
}

Expected<Integer> evaluateConstant(const Expr &expr, const Scope &scope) {
  Formula formula;
  BFLY_TRY(Formula::Id term, buildConstant(expr, scope, formula));
  return *formula.known(term);
}

bool isConstantFunction(llvm::StringRef name) { return findOperator(functions, name) != nullptr; }

llvm::Error checkArity(const Expr &call, size_t count) {
  if (call.operands.size() == count)
    return llvm::Error::success();
  return errorAt(call.start, "'" + call.token.text + "' takes " + llvm::Twine(count) +
                                 (count == 1 ? " argument, not " : " arguments, not ") +
                                 llvm::Twine(call.operands.size()));
}

llvm::Error checkBudget(const Formula &formula, size_t operations, llvm::SMLoc loc) {
  if (formula.size() <= maxTerms && operations <= maxExpanded)
    return llvm::Error::success();
  return errorAt(loc, "this definition expands past the limit of " + llvm::Twine(maxExpanded) +
                          " operations and " + llvm::Twine(maxTerms) + " constant terms");
}

} // namespace bfly
