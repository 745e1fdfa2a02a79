// Resolves the names and the calls in a kernel's body, and says what the language lacks.

#include "front/Expressions.h"

#include "front/Arrays.h"
#include "front/Constants.h"
#include "ir/Modular.h"

#include "llvm/Support/FormatVariadic.h"

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr unsigned maxInverseDegree = 4;

/// For an operator that works on numbers, and not on polynomials.
Error refuseOperator(syntax::Token op) {
  if (op.text == "/")
    return errorAt(op.loc(), "a kernel cannot divide",
                   "mod q, multiply by inverse(3, q) for a number, or by inverse(b) for a "
                   "transformed polynomial; to round to fewer bits, give the result the type "
                   "'compressed D'");
  if (op.text == "^")
    return errorAt(op.loc(), "only a constant, such as x, has powers",
                   "write the product out, as in a * a");
  if (op.text == "%")
    return errorAt(op.loc(),
                   "a kernel computes mod q, and cannot take a remainder by anything else",
                   "for residues in 0..q-1, give the result that range");
  return errorAt(op.loc(), "the language has no '" + op.text +
                               "' on polynomials: a kernel cannot "
                               "compare their coefficients, or work on their bits");
}

class BodyBuilder {
public:
  BodyBuilder(const Kernel &kernel, const Scope &outer, const Program &program)
      : kernel(kernel), outer(outer), program(program), arrays(program.ring) {
    for (auto [index, argument] : llvm::enumerate(kernel.arguments)) {
      Array &array = values.emplace_back(Array{argument.type.shape});
      for (unsigned element = 0; element < argument.type.polynomials(); ++element)
        array.elements.push_back(
            {RingExpr::Argument, {}, argument.type.basis, {}, unsigned(index), element});
    }
  }

  Error bind(const syntax::Binding &binding, Scope &scope) {
    if (binding.isConstant || isNumber(binding.value, scope)) {
      BFLY_TRY(const Integer value, evaluateConstant(binding.value, scope));
      return scope.define(binding.name, {Symbol::Param, value});
    }
    BFLY_TRY(Array value, build(binding.value, scope));
    values.push_back(std::move(value));
    return scope.define(binding.name, {Symbol::Variable, values.size() - 1});
  }

  Expected<std::vector<RingExpr>> results(const Expr &expr, const Scope &scope) {
    std::vector<Array> returned;
    if (const Kernel *callee = expr.kind == Expr::Call ? findKernel(expr, scope) : nullptr) {
      BFLY_TRY(returned, callKernel(*callee, expr, scope));
    } else {
      for (const Expr &part : expr.kind == Expr::Tuple ? llvm::ArrayRef(expr.operands) : expr) {
        BFLY_TRY(returned.emplace_back(), build(part, scope));
      }
    }
    if (returned.size() != kernel.results.size())
      return errorAt(
          expr.start,
          formatv("'{0}' has {1} result{2}, and this gives {3}", kernel.name, kernel.results.size(),
                  kernel.results.size() == 1 ? "" : "s", returned.size()),
          "several results are declared as in '-> (s: S, t: T)', and returned as in '(e, f)'");
    std::vector<RingExpr> body;
    for (auto [index, array, result] : llvm::enumerate(returned, kernel.results)) {
      BFLY_TRY(array,
               arrays.fit(std::move(array), result.type.basis, result.type.shape,
                          returned.size() == 1 ? "the result" : "the result '" + result.name + "'",
                          (expr.kind == Expr::Tuple ? expr.operands[index] : expr).start));
      llvm::move(array.elements, std::back_inserter(body));
    }
    return body;
  }

private:
  Expected<Array> build(const Expr &expr, const Scope &scope) {
    if (isNumber(expr, scope)) {
      BFLY_TRY(const Integer value, evaluateConstant(expr, scope));
      return Array{.constant =
                       addMultiple({}, int64_t(value % program.ring.q), {{0, 1}}, program.ring)};
    }
    switch (expr.kind) {
    case Expr::Name: {
      BFLY_TRY(Array array, named(expr, scope));
      return arrays.copy(std::move(array), expr.start);
    }
    case Expr::Index:
      return index(expr, scope, true);
    case Expr::Call:
      return call(expr, scope);
    case Expr::Negate: {
      BFLY_TRY(Array operand, build(expr.operands[0], scope));
      return arrays.combine('*', {.constant = {{0, program.ring.q - 1}}}, std::move(operand),
                            expr.start, expr.start);
    }
    case Expr::Binary:
      return binary(expr, scope);
    default:
      return errorAt(
          expr.start, "several values can only be returned",
          "for an array, write each(i < 2, ...); to name values, give each its own 'let'");
    }
  }

  bool isDefinedAs(llvm::StringRef name, llvm::ArrayRef<Symbol::Kind> kinds) const {
    const Symbol *symbol = outer.find(name);
    return symbol && llvm::is_contained(kinds, symbol->kind);
  }

  /// Whether it is a whole number that needs no polynomial.
  bool isNumber(const Expr &expr, const Scope &scope) const {
    if (expr.kind == Expr::Name) {
      const Symbol *symbol = scope.find(expr.token.text);
      return symbol && symbol->kind == Symbol::Param;
    }
    if (expr.kind == Expr::Tuple || expr.kind == Expr::Index ||
        (expr.kind == Expr::Call &&
         (!isConstantFunction(expr.token.text) || isDefinedAs(expr.token.text, Symbol::Transform))))
      return false;
    return llvm::all_of(expr.operands, [&](const Expr &each) { return isNumber(each, scope); });
  }

  /// A value that is used is copied, and the caller pays for that.
  Expected<Array> named(const Expr &name, const Scope &scope) const {
    BFLY_TRY(const Symbol symbol,
             scope.lookup(name.token, {Symbol::Variable, Symbol::Indeterminate, Symbol::Param},
                          "an argument, a value or a constant"));
    if (symbol.kind == Symbol::Indeterminate)
      return Array{.constant = {{1, 1}}};
    if (isCache(name, scope))
      return errorAt(
          name.start, "'" + name.token.text + "' is a cache, and has no value of its own",
          "multiply by '" + kernel.arguments[kernel.arguments[symbol.index()].type.cacheOf].name +
              "', and the compiler will use its cache");
    Array array = values[symbol.index()];
    for (RingExpr &element : array.elements)
      if (!element.loc.isValid())
        element.loc = name.start;
    return array;
  }

  bool isCache(const Expr &expr, const Scope &scope) const {
    const Symbol *symbol = expr.kind == Expr::Name ? scope.find(expr.token.text) : nullptr;
    return symbol && symbol->kind == Symbol::Variable &&
           symbol->index() < kernel.arguments.size() &&
           kernel.arguments[symbol->index()].type.form == Type::Cache;
  }

  /// Of a named array, only the part that is picked in the end counts as used.
  Expected<Array> index(const Expr &expr, const Scope &scope, bool isLast) {
    const Expr &whole = expr.operands[0], *base = &whole;
    while (base->kind == Expr::Index)
      base = base->operands.data();
    const bool isNamed = base->kind == Expr::Name && !isNumber(*base, scope);
    BFLY_TRY(const Array array, whole.kind == Expr::Index ? index(whole, scope, false)
                                : isNamed                 ? named(whole, scope)
                                                          : build(whole, scope));
    if (array.shape.empty())
      return errorAt(expr.token.loc(), "a single polynomial takes no index: the language cannot "
                                       "pick out one coefficient");
    BFLY_TRY(const Integer position, evaluateConstant(expr.operands[1], scope));
    if (position < 0 || position >= array.shape[0])
      return errorAt(expr.operands[1].start, formatv("the index {0} is outside 0..{1}",
                                                     toString(position), array.shape[0] - 1));
    Array row = array.row(static_cast<size_t>(position));
    return isLast && isNamed ? arrays.copy(std::move(row), expr.start) : std::move(row);
  }

  Expected<Array> binary(const Expr &expr, const Scope &scope) {
    const llvm::StringRef op = expr.token.text;
    BFLY_TRY(Array left, build(expr.operands[0], scope));
    if (op == "^" && left.isConstant())
      return power(left.constant, expr, scope);
    if (op != "+" && op != "-" && op != "*")
      return refuseOperator(expr.token);
    BFLY_TRY(Array right, build(expr.operands[1], scope));
    for (auto [side, factor, other] : {std::tuple(0, &left, &right), {1, &right, &left}})
      if (op == "*" && factor->isConstant() && factor->constant.empty() && !other->isConstant()) {
        const Expr &written = expr.operands[side];
        return errorAt(
            written.start,
            formatv("the factor {0}is a multiple of q = {1}, and would erase the value",
                    isNumber(written, scope)
                        ? toString(llvm::cantFail(evaluateConstant(written, scope))) + " "
                        : "",
                    program.ring.q));
      }
    return arrays.combine(op[0], std::move(left), std::move(right), expr.token.loc(),
                          expr.operands[1].start);
  }

  Expected<Array> power(const SparsePolynomial &base, const Expr &expr, const Scope &scope) {
    BFLY_TRY(const Integer exponent, evaluateConstant(expr.operands[1], scope));
    if (exponent < 0)
      return errorAt(
          expr.operands[1].start, "the language has no negative powers of x",
          program.ring.kind == RingKind::Prime
              ? "1 / x is x^(n - 1) - 1"
              : formatv("1 / x is x^{0}", program.ring.rootOrderForBlocks(program.ring.n) - 1)
                    .str());
    BFLY_CHECK(arrays.spend(base.size() > 1 || exponent >= program.ring.n, expr.start));
    BFLY_TRY(SparsePolynomial result, raise(base, exponent, program.ring, expr.token.loc()));
    return Array{.constant = std::move(result)};
  }

  /// Any other meaning of its name hides a kernel.
  const Kernel *findKernel(const Expr &call, const Scope &scope) const {
    const llvm::StringRef name = call.token.text;
    const Symbol *symbol = outer.find(name);
    if (isNumber(call, scope) || llvm::is_contained({"sum", "each", "inverse"}, name) ||
        isDefinedAs(name, Symbol::Transform) ||
        (symbol && symbol->kind == Symbol::Routine &&
         program.routines[symbol->index()].kind == RoutineKind::Reducer))
      return nullptr;
    const auto found =
        llvm::find_if(program.kernels, [&](const Kernel &each) { return each.name == name; });
    return found == program.kernels.end() ? nullptr : &*found;
  }

  /// A definition of the program hides a function of the language.
  Expected<Array> call(const Expr &expr, const Scope &scope) {
    const llvm::StringRef name = expr.token.text;
    if (const Kernel *callee = findKernel(expr, scope)) {
      if (callee->results.size() > 1)
        return errorAt(expr.start, "'" + name + "' has several results, which can only be returned",
                       "give each result a kernel of its own, and call those");
      BFLY_TRY(std::vector<Array> returned, callKernel(*callee, expr, scope));
      return std::move(returned[0]);
    }
    if (!isDefinedAs(name, {Symbol::Transform, Symbol::Routine})) {
      if (name == "sum" || name == "each")
        return loop(expr, scope);
      if (name == "inverse" && !isNumber(expr.operands[0], scope))
        return inverse(expr, scope);
      if (const Symbol *symbol = scope.find(name); symbol && symbol->kind == Symbol::Variable)
        return errorAt(expr.start,
                       "the language cannot evaluate a polynomial, or substitute for x in it");
      if (name == kernel.name)
        return errorAt(expr.start, "a kernel cannot call itself");
      if (isConstantFunction(name))
        return refuseFunction(expr, scope);
    }
    std::vector<std::string> known{"each", "inverse", "sum"};
    for (const Kernel &earlier : program.kernels)
      known.push_back(earlier.name);
    BFLY_TRY(Symbol callee, outer.lookup(expr.token, {Symbol::Transform, Symbol::Routine},
                                         "a transform, a reducer or an earlier kernel", known));
    BFLY_CHECK(checkArity(expr, 1));
    RingExpr operation{callee.kind == Symbol::Transform ? RingExpr::Apply : RingExpr::Reduce,
                       expr.start};
    if (callee.kind == Symbol::Transform) {
      operation.transform = program.transforms[callee.index()];
    } else {
      BFLY_TRY(operation.reducer, outer.lookupReducer(expr.token, program));
    }
    BFLY_TRY(Array operand, build(expr.operands[0], scope));
    return arrays.map(operation, std::move(operand), expr.operands[0].start);
  }

  /// A function of numbers has met a polynomial, or a name that is unknown.
  static Error refuseFunction(const Expr &expr, const Scope &scope) {
    if (scope.isConstant(expr))
      return evaluateConstant(expr, scope).takeError();
    return errorAt(expr.start, "'" + expr.token.text + "' takes numbers, and not polynomials",
                   expr.token.text == "round" ? "to round a result, give it the type 'compressed D'"
                                              : "");
  }

  Expected<std::vector<Array>> callKernel(const Kernel &callee, const Expr &expr,
                                          const Scope &scope) {
    BFLY_CHECK(checkArity(expr, callee.arguments.size()));
    std::vector<Array> passed;
    for (auto [argument, written] : llvm::zip(callee.arguments, expr.operands)) {
      Array &array = passed.emplace_back();
      if (argument.type.form == Type::Cache && isCache(written, scope))
        continue;
      BFLY_TRY(array, build(written, scope));
      if (array.isConstant())
        return errorAt(written.start, "a kernel cannot be called on a constant",
                       "write its expression out");
      BFLY_TRY(array, arrays.fit(std::move(array), argument.type.basis, argument.type.shape,
                                 "the argument '" + argument.name + "'", written.start));
    }
    std::vector<Array> returned;
    for (auto [index, result] : llvm::enumerate(callee.results)) {
      if (result.type.compressed || result.type.form == Type::Cache)
        return errorAt(
            expr.start,
            formatv("'{0}' returns {1}, which the language has only at a kernel's edge",
                    callee.name, result.type.compressed ? "compressed words" : "a cache"),
            "call it from your own code, or move its expression to a kernel with a plain result");
      Array &array = returned.emplace_back(Array{result.type.shape});
      for (const RingExpr &part : callee.bodyOf(index)) {
        BFLY_TRY(array.elements.emplace_back(), arrays.substitute(part, passed, expr.start));
      }
    }
    return returned;
  }

  Expected<Array> inverse(const Expr &expr, const Scope &scope) {
    BFLY_CHECK(checkArity(expr, 1));
    BFLY_TRY(Array array, build(expr.operands[0], scope));
    if (array.isConstant())
      return errorAt(expr.start, "the language cannot invert a constant polynomial");
    const Ring &ring = program.ring;
    if (!ring.hasPrimeModulus() || (array.basis().levels == 0 && !ring.isBinomial()))
      return errorAt(expr.start, "only leaves x^d - c over a prime can be inverted");
    if (unsigned degree = leafDegree(ring, array.basis()); degree > maxInverseDegree)
      return errorAt(expr.start,
                     formatv("these leaves have degree {0}, past the limit of {1} for "
                             "an inverse",
                             degree, maxInverseDegree),
                     leafDegree(ring, {ring.maxLevels()}) <= maxInverseDegree
                         ? "transform into a basis with more levels first"
                         : "choose a q that splits the ring further; 'bfly primes' lists some");
    return arrays.map({RingExpr::Inverse, expr.start}, std::move(array), expr.operands[0].start);
  }

  /// sum(j < k, e) and each(j < k, e)
  Expected<Array> loop(const Expr &expr, const Scope &scope) {
    BFLY_CHECK(checkArity(expr, 2));
    const Expr &head = expr.operands[0], &body = expr.operands[1];
    if (head.kind != Expr::Binary || head.token.text != "<" || head.operands[0].kind != Expr::Name)
      return errorAt(head.start, "'" + expr.token.text + "' starts with a name and a count",
                     "write " + expr.token.text + "(j < 3, a[j])");
    BFLY_TRY(Integer count, evaluateConstant(head.operands[1], scope));
    if (count < 1)
      return errorAt(head.operands[1].start, "a count is at least 1, not " + toString(count));

    const bool lists = expr.token.text == "each";
    Array result;
    for (Integer value = 0; value < count; ++value) {
      Scope inner(&scope);
      BFLY_CHECK(inner.define(head.operands[0].token, {Symbol::Param, value}));
      BFLY_TRY(Array term, build(body, inner));
      if (lists && term.isConstant())
        return errorAt(body.start, "the language has no array of constants",
                       "add them to an array, as in each(i < 2, a[i] + i)");
      if (value != 0 && !term.isConstant()) {
        BFLY_TRY(term, arrays.fit(std::move(term), result.basis(), result.shape, "every term",
                                  body.start));
      }
      if (value == 0 || lists || term.isConstant())
        BFLY_CHECK(arrays.spend(std::max<size_t>(term.elements.size(), 1), expr.start));
      if (value == 0) {
        result = std::move(term);
      } else if (lists) {
        llvm::move(term.elements, std::back_inserter(result.elements));
      } else {
        BFLY_TRY(result,
                 arrays.combine('+', std::move(result), std::move(term), expr.start, body.start));
      }
    }
    if (lists)
      result.shape.insert(result.shape.begin(), static_cast<unsigned>(count));
    return result;
  }

  const Kernel &kernel;
  const Scope &outer;
  const Program &program;
  ArrayBuilder arrays;
  /// The arguments, and then what each `let` names.
  std::vector<Array> values;
};

} // namespace

Expected<std::vector<RingExpr>> buildBody(const syntax::Kernel &definition, const Kernel &kernel,
                                          Scope &scope, const Scope &outer,
                                          const Program &program) {
  BodyBuilder builder(kernel, outer, program);
  for (const syntax::Binding &binding : definition.bindings)
    BFLY_CHECK(builder.bind(binding, scope));
  return builder.results(definition.body, scope);
}

} // namespace bfly
