// The body of a kernel: its named values, and the expression that it returns.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// Gives one expression for each polynomial of each result. `scope` has the kernel's arguments, and
/// `outer` lacks them. The program has the kernels before this one.
llvm::Expected<std::vector<RingExpr>> buildBody(const syntax::Kernel &definition,
                                                const Kernel &kernel, Scope &scope,
                                                const Scope &outer, const Program &program);

} // namespace bfly
