// Checks the bases and shapes in a kernel's expression while it writes the expression out.

#include "front/Expressions.h"

#include "front/Constants.h"
#include "front/Types.h"
#include "ir/Modular.h"

#include "llvm/Support/FormatVariadic.h"

using bfly::syntax::Expr;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

constexpr size_t maxOperations = 1024;
/// Operations times n.
constexpr size_t maxWork = size_t{1} << 20;
constexpr unsigned maxInverseDegree = 4;

/// Polynomials of one basis, row by row.
struct Array {
  llvm::SmallVector<unsigned, 2> shape;
  std::vector<RingExpr> elements;

  Basis basis() const { return elements[0].basis; }
};

size_t operationsIn(const RingExpr &expr) {
  size_t count = expr.kind != RingExpr::Argument;
  for (const RingExpr &operand : expr.operands)
    count += operationsIn(operand);
  return count;
}

RingExpr join(RingExpr::Kind kind, llvm::SMLoc loc, RingExpr left, RingExpr right) {
  RingExpr result{kind, loc, left.basis};
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

std::string describe(Basis basis) {
  if (basis.levels == 0)
    return "coefficients";
  return formatv("the basis of {0} levels with root {1}", basis.levels, basis.root);
}

Error checkBasis(Basis actual, Basis needed, const llvm::Twine &what, llvm::SMLoc loc) {
  if (actual == needed)
    return Error::success();
  return errorAt(loc,
                 "mismatched bases: " + what + " must be in " + describe(needed) + ", but is in " +
                     describe(actual),
                 "apply a transform to it");
}

Error checkShape(const Array &actual, llvm::ArrayRef<unsigned> needed, const llvm::Twine &what,
                 llvm::SMLoc loc) {
  if (needed.equals(actual.shape))
    return Error::success();
  return errorAt(loc, "mismatched shapes: " + what + " must be " + describeShape(needed) +
                          ", but is " + describeShape(actual.shape));
}

class BodyBuilder {
public:
  BodyBuilder(const Kernel &kernel, const Scope &outer, const Program &program)
      : kernel(kernel), outer(outer), program(program) {}

  Expected<Array> build(const Expr &expr, const Scope &scope) {
    switch (expr.kind) {
    case Expr::Name:
      return argument(expr, scope);
    case Expr::Index:
      return index(expr, scope);
    case Expr::Call:
      return call(expr, scope);
    case Expr::Negate:
      return map({.kind = RingExpr::Times, .loc = expr.start, .factor = program.ring.q - 1},
                 expr.operands[0], scope);
    default:
      break;
    }
    const llvm::StringRef op = expr.token.text;
    if (expr.kind != Expr::Binary || (op != "+" && op != "-" && op != "*"))
      return errorAt(expr.token.loc(),
                     "a kernel only transforms, adds, subtracts and multiplies its arguments");
    for (unsigned side : {0, 1})
      if (op == "*" && scope.isConstant(expr.operands[side]) &&
          !scope.isConstant(expr.operands[1 - side]) && !callsTransform(expr.operands[side]))
        return times(expr, side, scope);
    return binary(expr, scope);
  }

private:
  Error spend(size_t count, llvm::SMLoc loc) {
    const size_t limit = std::min(maxOperations, maxWork / program.ring.n);
    operations += count;
    if (operations <= limit)
      return Error::success();
    return errorAt(loc, formatv("this kernel has more than the limit of {0} operations", limit));
  }

  /// Tells a transform of a misspelt argument from a constant, for the sake of the message.
  bool callsTransform(const Expr &expr) const {
    const Symbol *symbol = outer.find(expr.token.text);
    return symbol && symbol->kind == Symbol::Transform;
  }

  Expected<Array> argument(const Expr &name, const Scope &scope) {
    BFLY_TRY(Symbol symbol, scope.lookup(name.token, Symbol::Variable, "an argument"));
    const Type &type = kernel.arguments[symbol.index()].type;
    if (type.form == Type::Cache)
      return errorAt(name.start,
                     "'" + name.token.text + "' is a cache, and has no value of its own",
                     "multiply by '" + kernel.arguments[type.cacheOf].name +
                         "', and the compiler will use its cache");
    Array array{type.shape, {}};
    for (unsigned element = 0; element < type.polynomials(); ++element)
      array.elements.push_back(
          {RingExpr::Argument, name.start, type.basis, {}, symbol.index(), element});
    return array;
  }

  Expected<Array> index(const Expr &expr, const Scope &scope) {
    BFLY_TRY(Array array, build(expr.operands[0], scope));
    if (array.shape.empty())
      return errorAt(expr.token.loc(), "a single polynomial takes no index");
    BFLY_TRY(Integer position, evaluateConstant(expr.operands[1], scope));
    if (position < 0 || position >= array.shape[0])
      return errorAt(expr.operands[1].start, formatv("the index {0} is outside 0..{1}",
                                                     toString(position), array.shape[0] - 1));
    const size_t size = array.elements.size() / array.shape[0];
    return Array{
        {array.shape.begin() + 1, array.shape.end()},
        llvm::ArrayRef(array.elements).slice(static_cast<size_t>(position) * size, size).vec()};
  }

  /// Applies an operation to each polynomial of an operand.
  Expected<Array> map(const RingExpr &operation, const Expr &operand, const Scope &scope) {
    BFLY_TRY(Array array, build(operand, scope));
    BFLY_CHECK(spend(array.elements.size(), operation.loc));
    if (const Transform *transform = operation.transform.get())
      BFLY_CHECK(checkBasis(array.basis(), transform->from,
                            "the argument of '" + transform->name + "'", operand.start));
    for (RingExpr &element : array.elements) {
      RingExpr result = operation;
      result.basis = operation.transform ? operation.transform->to : element.basis;
      result.operands.push_back(std::move(element));
      element = std::move(result);
    }
    return array;
  }

  Expected<Array> times(const Expr &product, unsigned side, const Scope &scope) {
    const int64_t q = program.ring.q;
    BFLY_TRY(Integer factor, evaluateConstant(product.operands[side], scope));
    if (factor % q == 0)
      return errorAt(product.operands[side].start,
                     formatv("the factor {0} is a multiple of q = {1}, and would erase the value",
                             toString(factor), q));
    return map({.kind = RingExpr::Times,
                .loc = product.token.loc(),
                .factor = modulo(static_cast<int64_t>(factor % q), q)},
               product.operands[1 - side], scope);
  }

  Expected<Array> binary(const Expr &expr, const Scope &scope) {
    const llvm::StringRef op = expr.token.text;
    const llvm::SMLoc loc = expr.token.loc();
    BFLY_TRY(Array left, build(expr.operands[0], scope));
    BFLY_TRY(Array right, build(expr.operands[1], scope));
    const std::string what = "the right operand of '" + op.str() + "'";
    BFLY_CHECK(checkBasis(right.basis(), left.basis(), what, expr.operands[1].start));
    if (op == "*") {
      if (!left.shape.empty() && !right.shape.empty())
        return errorAt(loc, "one side of '*' must be a single polynomial",
                       "say which product you mean, as in sum(j < 3, a[j] * b[j])");
      BFLY_CHECK(left.shape.empty() ? repeat(left, right, loc) : repeat(right, left, loc));
    }
    BFLY_CHECK(checkShape(right, left.shape, what, expr.operands[1].start));
    BFLY_CHECK(spend(left.elements.size(), loc));
    const RingExpr::Kind kind = op == "*"   ? RingExpr::Mul
                                : op == "+" ? RingExpr::Add
                                            : RingExpr::Sub;
    for (auto [a, b] : llvm::zip(left.elements, right.elements))
      a = join(kind, loc, std::move(a), std::move(b));
    return left;
  }

  Error repeat(Array &single, const Array &like, llvm::SMLoc loc) {
    BFLY_CHECK(spend(operationsIn(single.elements[0]) * (like.elements.size() - 1), loc));
    single = {like.shape, std::vector(like.elements.size(), single.elements[0])};
    return Error::success();
  }

  /// A definition of the program hides a function of the language.
  Expected<Array> call(const Expr &expr, const Scope &scope) {
    const llvm::StringRef name = expr.token.text;
    const Symbol *defined = outer.find(name);
    if (!defined || (defined->kind != Symbol::Transform && defined->kind != Symbol::Routine)) {
      if (name == "sum" || name == "each")
        return loop(expr, scope);
      if (name == "inverse")
        return inverse(expr, scope);
    }
    BFLY_TRY(Symbol callee, outer.lookup(expr.token, {Symbol::Transform, Symbol::Routine},
                                         "a transform or a reducer", {"each", "inverse", "sum"}));
    BFLY_CHECK(checkArity(expr, 1));
    if (callee.kind == Symbol::Transform)
      return map({.kind = RingExpr::Apply,
                  .loc = expr.start,
                  .transform = program.transforms[callee.index()]},
                 expr.operands[0], scope);
    BFLY_TRY(RoutineId reducer, outer.lookupReducer(expr.token, program));
    return map({.kind = RingExpr::Reduce, .loc = expr.start, .reducer = reducer}, expr.operands[0],
               scope);
  }

  Expected<Array> inverse(const Expr &expr, const Scope &scope) {
    BFLY_CHECK(checkArity(expr, 1));
    BFLY_TRY(Array array, map({RingExpr::Inverse, expr.start}, expr.operands[0], scope));
    const Ring &ring = program.ring;
    if (!ring.hasPrimeModulus() || (array.basis().levels == 0 && !ring.isBinomial()))
      return errorAt(expr.start, "only leaves x^d - c over a prime can be inverted");
    if (unsigned degree = leafDegree(ring, array.basis()); degree > maxInverseDegree)
      return errorAt(expr.start,
                     formatv("these leaves have degree {0}, past the limit of {1} for "
                             "an inverse",
                             degree, maxInverseDegree),
                     "transform into a basis with more levels first");
    return array;
  }

  /// sum(j < k, e) and each(j < k, e)
  Expected<Array> loop(const Expr &expr, const Scope &scope) {
    BFLY_CHECK(checkArity(expr, 2));
    const Expr &head = expr.operands[0];
    if (head.kind != Expr::Binary || head.token.text != "<" || head.operands[0].kind != Expr::Name)
      return errorAt(head.start, "'" + expr.token.text + "' starts with a name and a count",
                     "write " + expr.token.text + "(j < 3, a[j])");
    BFLY_TRY(Integer count, evaluateConstant(head.operands[1], scope));
    if (count < 1)
      return errorAt(head.operands[1].start, "a count is at least 1, not " + toString(count));

    Array result;
    for (Integer value = 0; value < count; ++value) {
      Scope inner(&scope);
      BFLY_CHECK(inner.define(head.operands[0].token, {Symbol::Param, value}));
      BFLY_TRY(Array term, build(expr.operands[1], inner));
      BFLY_CHECK(spend(term.elements.size(), expr.start));
      if (value == 0) {
        result = std::move(term);
        continue;
      }
      BFLY_CHECK(checkShape(term, result.shape, "every term", expr.operands[1].start));
      if (expr.token.text == "each")
        llvm::move(term.elements, std::back_inserter(result.elements));
      else
        for (auto [total, added] : llvm::zip(result.elements, term.elements))
          total = join(RingExpr::Add, expr.start, std::move(total), std::move(added));
    }
    if (expr.token.text == "each")
      result.shape.insert(result.shape.begin(), static_cast<unsigned>(count));
    return result;
  }

  const Kernel &kernel;
  const Scope &outer;
  const Program &program;
  size_t operations = 0;
};

} // namespace

Expected<std::vector<RingExpr>> buildBody(const Expr &expr, const Kernel &kernel,
                                          const Scope &scope, const Scope &outer,
                                          const Program &program) {
  BFLY_TRY(Array body, BodyBuilder(kernel, outer, program).build(expr, scope));
  BFLY_CHECK(checkBasis(body.basis(), kernel.result.basis, "the result", expr.start));
  BFLY_CHECK(checkShape(body, kernel.result.shape, "the result", expr.start));
  return std::move(body.elements);
}

} // namespace bfly
