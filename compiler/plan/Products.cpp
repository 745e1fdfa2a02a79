// Builds expressions, and moves their sums of products into a workspace.

#include "plan/Products.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// The terms of a sum: first those that are added, and then those that are subtracted.
using Summands = std::array<std::vector<RingExpr>, 2>;

void collect(const RingExpr &expr, bool negative, Summands &products, Summands &others) {
  if (expr.kind != RingExpr::Add && expr.kind != RingExpr::Sub)
    return (expr.kind == RingExpr::Mul ? products : others)[negative].push_back(expr);
  collect(expr.operands[0], negative, products, others);
  collect(expr.operands[1], negative != (expr.kind == RingExpr::Sub), products, others);
}

/// Needs a term that is added.
RingExpr total(Summands terms) {
  RingExpr sum = std::move(terms[0][0]);
  for (RingExpr &term : llvm::drop_begin(terms[0]))
    sum = combine(RingExpr::Add, std::move(sum), std::move(term));
  for (RingExpr &term : terms[1])
    sum = combine(RingExpr::Sub, std::move(sum), std::move(term));
  return sum;
}

RingExpr unary(RingExpr::Kind kind, RingExpr operand) {
  RingExpr result{kind, operand.loc, operand.basis};
  result.operands.push_back(std::move(operand));
  return result;
}

void setBasis(RingExpr &sum, Basis basis) {
  sum.basis = basis;
  if (sum.kind != RingExpr::Mul)
    for (RingExpr &term : sum.operands)
      setBasis(term, basis);
}

} // namespace

RingExpr combine(RingExpr::Kind kind, RingExpr left, RingExpr right) {
  RingExpr result = unary(kind, std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

RingExpr times(int64_t factor, RingExpr operand) {
  RingExpr result = unary(RingExpr::Times, std::move(operand));
  result.factor = factor;
  return result;
}

RingExpr applying(std::shared_ptr<const Transform> transform, RingExpr operand) {
  RingExpr result = unary(RingExpr::Apply, std::move(operand));
  result.basis = transform->to;
  result.transform = std::move(transform);
  return result;
}

RingExpr withoutBases(const RingExpr &expr) {
  if (expr.kind == RingExpr::Apply)
    return withoutBases(expr.operands[0]);
  RingExpr result{expr.kind,    expr.loc, {},           {},          expr.argument,
                  expr.element, nullptr,  expr.reducer, expr.factor, expr.power};
  for (const RingExpr &operand : expr.operands)
    result.operands.push_back(withoutBases(operand));
  return result;
}

RingExpr rewriteProducts(const RingExpr &expr, Rewrite ofFactor, Rewrite ofSum) {
  Summands products, others;
  if (expr.basis.levels == 0)
    collect(expr, false, products, others);
  if (products[0].empty() && products[1].empty()) {
    RingExpr result = expr;
    for (RingExpr &operand : result.operands)
      operand = rewriteProducts(operand, ofFactor, ofSum);
    return result;
  }
  for (RingExpr &product : llvm::concat<RingExpr>(products[0], products[1]))
    for (RingExpr &factor : product.operands)
      factor = ofFactor(std::move(factor));
  for (RingExpr &term : llvm::concat<RingExpr>(others[0], others[1]))
    term = rewriteProducts(term, ofFactor, ofSum);
  // If every product is subtracted, then something else is added.
  const bool negative = products[0].empty();
  if (negative)
    std::swap(products[0], products[1]);
  others[negative].insert(others[negative].begin(), ofSum(total(std::move(products))));
  return total(std::move(others));
}

RingExpr multiplyIn(const RingExpr &expr, const Workspace &workspace, Modulus &modulus,
                    llvm::SMLoc loc) {
  const Ring &ring = workspace.ring;
  Basis basis;
  if (workspace.levels > 0)
    basis = {workspace.levels, leastRoot(ring.rootOrder(workspace.levels), ring.q)};
  auto transform = [&](bool forward) {
    return modulus.transform(ring, basis, forward, false, forward ? "forward" : "backward", loc);
  };
  return rewriteProducts(
      expr,
      [&](const RingExpr &factor) {
        return applying(transform(true), multiplyIn(factor, workspace, modulus, loc));
      },
      [&](RingExpr sum) {
        setBasis(sum, basis);
        return applying(transform(false), std::move(sum));
      });
}

} // namespace bfly
