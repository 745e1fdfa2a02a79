// Rewrites the products in an expression.

#pragma once

#include "plan/Moduli.h"
#include "plan/Primes.h"

namespace bfly {

RingExpr combine(RingExpr::Kind kind, RingExpr left, RingExpr right);
RingExpr times(int64_t factor, RingExpr operand);
RingExpr applying(std::shared_ptr<const Transform> transform, RingExpr operand);

/// The same element with every value in coefficients, and so with no transform.
RingExpr withoutBases(const RingExpr &expr);

using Rewrite = llvm::function_ref<RingExpr(RingExpr)>;

/// Gathers the products in each sum of coefficients, and replaces their sum by what `ofSum` makes
/// of it. Their factors are first replaced by what `ofFactor` makes of them.
RingExpr rewriteProducts(const RingExpr &expr, Rewrite ofFactor, Rewrite ofSum);

/// Computes each sum of products of coefficients in a workspace, with one transform back.
RingExpr multiplyIn(const RingExpr &expr, const Workspace &workspace, Modulus &modulus,
                    llvm::SMLoc loc);

} // namespace bfly
