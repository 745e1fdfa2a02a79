// A kernel's expression. Indices, sums and arrays are written out, which leaves one tree over
// single polynomials for each polynomial of the result.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// `scope` has the arguments as variables, and lies within `outer`. The expression must have the
/// shape and the basis of the kernel's result.
llvm::Expected<std::vector<RingExpr>> buildBody(const syntax::Expr &expr, const Kernel &kernel,
                                                const Scope &scope, const Scope &outer,
                                                const Program &program);

} // namespace bfly
