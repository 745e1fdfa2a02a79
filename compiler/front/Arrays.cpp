// Writes each operation out for every polynomial, and folds those on constants.

#include "front/Arrays.h"

#include "front/Types.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::Error;
using llvm::Expected;
using llvm::formatv;
using llvm::SMLoc;

namespace bfly {
namespace {

constexpr size_t maxOperations = 1024;
/// Operations times n.
constexpr size_t maxWork = size_t{1} << 20;

size_t operationsIn(const RingExpr &expr) {
  size_t count = expr.kind != RingExpr::Argument;
  for (const RingExpr &operand : expr.operands)
    count += operationsIn(operand);
  return count;
}

RingExpr join(RingExpr::Kind kind, SMLoc loc, RingExpr left, RingExpr right) {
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

Error checkBasis(Basis actual, Basis needed, const llvm::Twine &what, SMLoc loc) {
  if (actual == needed)
    return Error::success();
  return errorAt(loc,
                 "mismatched bases: " + what + " must be in " + describe(needed) + ", but is in " +
                     describe(actual),
                 "apply a transform to it");
}

} // namespace

Array Array::row(size_t index) const {
  const size_t size = elements.size() / shape[0];
  return {{shape.begin() + 1, shape.end()},
          llvm::ArrayRef(elements).slice(index * size, size).vec()};
}

Error ArrayBuilder::spend(size_t count, SMLoc loc) {
  const size_t limit = std::min(maxOperations, maxWork / ring.n);
  operations += count;
  if (operations <= limit)
    return Error::success();
  return errorAt(loc, formatv("this kernel has more than the limit of {0} operations", limit));
}

Expected<Array> ArrayBuilder::copy(Array array, SMLoc loc) {
  for (const RingExpr &element : array.elements)
    BFLY_CHECK(spend(operationsIn(element), loc));
  return array;
}

Expected<Array> ArrayBuilder::fit(Array array, Basis basis, llvm::ArrayRef<unsigned> shape,
                                  const llvm::Twine &what, SMLoc loc) {
  if (!array.isConstant()) {
    BFLY_CHECK(checkBasis(array.basis(), basis, what, loc));
    if (shape.equals(array.shape))
      return array;
    return errorAt(loc, "mismatched shapes: " + what + " must be " + describeShape(shape) +
                            ", but is " + describeShape(array.shape));
  }
  RingExpr sum{RingExpr::Monomial, loc, basis};
  for (const auto &[power, factor] : array.constant) {
    RingExpr term{
        .kind = RingExpr::Monomial, .loc = loc, .basis = basis, .factor = factor, .power = power};
    sum = power == array.constant.begin()->first
              ? std::move(term)
              : join(RingExpr::Add, loc, std::move(sum), std::move(term));
  }
  const size_t count =
      Type{.basis = basis, .range = {}, .shape = {shape.begin(), shape.end()}}.polynomials();
  BFLY_CHECK(spend(count * operationsIn(sum), loc));
  return Array{{shape.begin(), shape.end()}, std::vector(count, sum)};
}

Expected<Array> ArrayBuilder::map(const RingExpr &operation, Array array, SMLoc start) {
  BFLY_CHECK(spend(array.elements.size(), operation.loc));
  if (const Transform *transform = operation.transform.get(); transform && !array.isConstant())
    BFLY_CHECK(checkBasis(array.basis(), transform->from,
                          "the argument of '" + transform->name + "'", start));
  for (RingExpr &element : array.elements) {
    RingExpr result = operation;
    result.basis = operation.transform ? operation.transform->to : element.basis;
    result.operands.push_back(std::move(element));
    element = std::move(result);
  }
  return array;
}

Expected<Array> ArrayBuilder::times(const Array &array, const SparsePolynomial &constant,
                                    SMLoc loc) {
  Array total;
  for (const auto &[power, factor] : constant) {
    BFLY_TRY(Array term, total.isConstant() ? Expected<Array>(array) : copy(array, loc));
    if (power != 0) {
      BFLY_TRY(term,
               map({.kind = RingExpr::Shift, .loc = loc, .power = power}, std::move(term), loc));
    }
    if (power == 0 || factor != 1) {
      BFLY_TRY(term,
               map({.kind = RingExpr::Times, .loc = loc, .factor = factor}, std::move(term), loc));
    }
    BFLY_TRY(total, combine('+', std::move(total), std::move(term), loc, loc));
  }
  return total;
}

Expected<Array> ArrayBuilder::combine(char sign, Array left, Array right, SMLoc loc, SMLoc start) {
  if (left.isConstant() && right.isConstant()) {
    BFLY_CHECK(spend(left.constant.size() + right.constant.size() > 2, loc));
    if (sign != '*')
      return Array{.constant =
                       addMultiple(left.constant, sign == '+' ? 1 : -1, right.constant, ring)};
    BFLY_TRY(left.constant, multiply(left.constant, right.constant, ring, loc));
    return left;
  }
  if (sign == '*' && (left.isConstant() || right.isConstant()))
    return left.isConstant() ? times(right, left.constant, loc) : times(left, right.constant, loc);
  auto isZero = [](const Array &array) { return array.isConstant() && array.constant.empty(); };
  if (isZero(right) || (isZero(left) && sign == '+'))
    return isZero(right) ? left : right;

  const std::string what = formatv("the right operand of '{0}'", sign);
  if (left.isConstant()) {
    BFLY_TRY(left, fit(std::move(left), right.basis(), right.shape, what, loc));
  }
  if (sign == '*') {
    BFLY_CHECK(checkBasis(right.basis(), left.basis(), what, start));
    if (!left.shape.empty() && !right.shape.empty())
      return errorAt(loc, "one side of '*' must be a single polynomial",
                     "say which product you mean, as in sum(j < 3, a[j] * b[j])");
    auto [single, other] = left.shape.empty() ? std::tie(left, right) : std::tie(right, left);
    BFLY_CHECK(spend(operationsIn(single.elements[0]) * (other.elements.size() - 1), loc));
    single = {other.shape, std::vector(other.elements.size(), single.elements[0])};
  }
  BFLY_TRY(right, fit(std::move(right), left.basis(), left.shape, what, start));
  BFLY_CHECK(spend(left.elements.size(), loc));
  const RingExpr::Kind kind = sign == '*'   ? RingExpr::Mul
                              : sign == '+' ? RingExpr::Add
                                            : RingExpr::Sub;
  for (auto [a, b] : llvm::zip(left.elements, right.elements))
    a = join(kind, loc, std::move(a), std::move(b));
  return left;
}

Expected<RingExpr> ArrayBuilder::substitute(const RingExpr &expr, llvm::ArrayRef<Array> arguments,
                                            SMLoc loc) {
  if (expr.kind == RingExpr::Argument) {
    const RingExpr &given = arguments[expr.argument].elements[expr.element];
    BFLY_CHECK(spend(operationsIn(given), loc));
    return given;
  }
  BFLY_CHECK(spend(1, loc));
  RingExpr result = expr;
  for (RingExpr &operand : result.operands) {
    BFLY_TRY(operand, substitute(operand, arguments, loc));
  }
  return result;
}

} // namespace bfly
