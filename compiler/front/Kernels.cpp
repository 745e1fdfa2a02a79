#include "front/Kernels.h"

#include "front/Constants.h"
#include "front/Rules.h"
#include "ir/Modular.h"

#include "llvm/Support/FormatVariadic.h"

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr unsigned maxOperations = 64;
constexpr size_t maxArguments = 32;

Expected<int64_t> buildUnit(const Expr &expr, const Scope &scope, int64_t q) {
  BFLY_TRY(Integer value, evaluateConstant(expr, scope));
  if (value % q == 0)
    return errorAt(expr.start, formatv("the factor {0} is a multiple of q = {1}, and would erase "
                                       "the value",
                                       toString(value), q));
  return modulo(static_cast<int64_t>(value % q), q);
}

std::string describe(Basis basis) {
  if (basis.levels == 0)
    return "coefficients";
  return formatv("the basis of {0} levels with root {1}", basis.levels, basis.root);
}

Error checkSameBasis(Basis actual, Basis needed, const llvm::Twine &what, llvm::SMLoc loc) {
  if (actual == needed)
    return Error::success();
  return errorAt(loc,
                 "mismatched bases: " + what + " must be in " + describe(needed) + ", but is in " +
                     describe(actual),
                 "apply a transform to it");
}

class KernelBuilder {
public:
  KernelBuilder(const Scope &outer, const Program &program)
      : outer(outer), scope(&outer), program(program) {}

  Expected<Kernel> build(const syntax::Kernel &definition) {
    kernel.name = definition.name.text;
    kernel.symbol = program.name + "_" + kernel.name;
    kernel.loc = definition.name.loc();
    kernel.byHand = definition.byHand;
    BFLY_CHECK(checkIdentifier(kernel.symbol, kernel.loc));
    if (definition.arguments.size() > maxArguments)
      return errorAt(kernel.loc,
                     formatv("this kernel has more than the limit of {0} arguments", maxArguments));

    for (const auto &[name, written] : definition.arguments) {
      BFLY_CHECK(checkIdentifier(name.text, name.loc()));
      if (name.text == "out")
        return errorAt(name.loc(), "'out' names the result in generated code",
                       "give the argument another name");
      BFLY_TRY(Type type, contract(written));
      BFLY_CHECK(scope.define(name, {Symbol::Variable, kernel.arguments.size()}));
      kernel.arguments.push_back({name.text.str(), type});
    }
    const syntax::Type &result = definition.result;
    BFLY_TRY(kernel.result, contract(result));
    BFLY_CHECK(checkOutputRange(kernel.result.range, program.ring,
                                result.range ? result.range->start : result.base.loc()));
    BFLY_TRY(kernel.body.emplace_back(), element(definition.body));
    BFLY_CHECK(checkSameBasis(kernel.body[0].basis, kernel.result.basis, "the result",
                              definition.body.start));
    return std::move(kernel);
  }

private:
  Expected<Type> contract(const syntax::Type &written) {
    BFLY_TRY(Type type, buildType(written, outer, program));
    if (type.range.empty())
      return errorAt(written.base.loc(), "this type has no range",
                     "give one, as in '" + written.base.text + " in 0..q-1'");
    return type;
  }

  Expected<RingExpr> element(const Expr &expr) {
    llvm::SMLoc loc = expr.token.loc();
    if (expr.kind == Expr::Name) {
      BFLY_TRY(Symbol symbol, scope.lookup(expr.token, Symbol::Variable, "an argument"));
      return RingExpr{
          RingExpr::Argument, loc, kernel.arguments[symbol.index()].type.basis, symbol.index(), {}};
    }
    if (++operations > maxOperations)
      return errorAt(
          loc, formatv("this kernel has more than the limit of {0} operations", maxOperations));
    if (expr.kind == Expr::Call)
      return call(expr);
    if (expr.kind == Expr::Negate)
      return unary(RingExpr::Times, loc, program.ring.q - 1, expr.operands[0]);
    llvm::StringRef op = expr.token.text;
    if (expr.kind != Expr::Binary || (op != "+" && op != "-" && op != "*"))
      return errorAt(loc, "a kernel only transforms, adds, subtracts and multiplies its arguments");

    for (unsigned side : {0, 1})
      if (op == "*" && scope.isConstant(expr.operands[side]) &&
          !scope.isConstant(expr.operands[1 - side]) && !callsTransform(expr.operands[side])) {
        BFLY_TRY(int64_t factor, buildUnit(expr.operands[side], scope, program.ring.q));
        return unary(RingExpr::Times, loc, factor, expr.operands[1 - side]);
      }
    BFLY_TRY(RingExpr left, element(expr.operands[0]));
    BFLY_TRY(RingExpr right, element(expr.operands[1]));
    BFLY_CHECK(checkSameBasis(right.basis, left.basis, "the right operand of '" + op + "'",
                              expr.operands[1].start));
    RingExpr::Kind kind = op == "*" ? RingExpr::Mul : op == "+" ? RingExpr::Add : RingExpr::Sub;
    return RingExpr{kind, loc, left.basis, 0, {left, right}};
  }

  /// Tells a transform of a misspelt argument from a constant, for the sake of the message.
  bool callsTransform(const Expr &expr) const {
    const Symbol *symbol = scope.find(expr.token.text);
    return symbol && symbol->kind == Symbol::Transform;
  }

  Expected<RingExpr> call(const Expr &expr) {
    BFLY_TRY(Symbol callee, outer.lookup(expr.token, {Symbol::Transform, Symbol::Routine},
                                         "a transform or a reducer"));
    BFLY_CHECK(checkArity(expr, 1));
    if (callee.kind == Symbol::Routine) {
      BFLY_TRY(RoutineId reducer, outer.lookupReducer(expr.token, program));
      return unary(RingExpr::Reduce, expr.start, reducer, expr.operands[0]);
    }
    const Transform &transform = program.transforms[callee.index()];
    BFLY_TRY(RingExpr result, unary(RingExpr::Apply, expr.start, callee.index(), expr.operands[0]));
    BFLY_CHECK(checkSameBasis(result.basis, transform.from,
                              "the argument of '" + transform.name + "'", expr.operands[0].start));
    result.basis = transform.to;
    return result;
  }

  Expected<RingExpr> unary(RingExpr::Kind kind, llvm::SMLoc loc, int64_t value, const Expr &of) {
    BFLY_TRY(RingExpr operand, element(of));
    return RingExpr{kind, loc, operand.basis, value, {operand}};
  }

  const Scope &outer;
  Scope scope;
  const Program &program;
  Kernel kernel;
  unsigned operations = 0;
};

} // namespace

Expected<Type> buildType(const syntax::Type &written, const Scope &scope, const Program &program) {
  BFLY_TRY(Symbol base,
           scope.lookup(written.base, {Symbol::Basis, Symbol::Type}, "a ring, a basis or a type"));
  Type type = base.type;
  if (written.range && written.range->ends.empty()) {
    type.range = program.word.signedRange();
  } else if (written.range) {
    BFLY_TRY(Integer lo, evaluateConstant(written.range->ends[0], scope));
    BFLY_TRY(Integer hi, evaluateConstant(written.range->ends[1], scope));
    BFLY_TRY(type.range, makeRange(lo, hi, program.word, written.range->start));
  }
  if (written.scale) {
    BFLY_TRY(type.scale, buildUnit(*written.scale, scope, program.ring.q));
  }
  if (written.order)
    type.anyOrder = written.order->text == "any";
  return type;
}

Expected<Kernel> buildKernel(const syntax::Kernel &definition, const Scope &scope,
                             const Program &program) {
  return KernelBuilder(scope, program).build(definition);
}

} // namespace bfly
