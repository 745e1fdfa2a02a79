// Constant expressions.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// Adds an expression to a formula, whose terms the scope may name.
llvm::Expected<Formula::Id> buildConstant(const syntax::Expr &expr, const Scope &scope,
                                          Formula &formula);

/// The value of an expression over parameters.
llvm::Expected<Integer> evaluateConstant(const syntax::Expr &expr, const Scope &scope);

bool isConstantFunction(llvm::StringRef name);

/// Fails unless a call has `count` arguments.
llvm::Error checkArity(const syntax::Expr &call, size_t count);

/// Fails once a definition has grown past its budget.
llvm::Error checkBudget(const Formula &formula, size_t operations, llvm::SMLoc loc);

} // namespace bfly
