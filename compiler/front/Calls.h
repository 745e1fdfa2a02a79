// How a kernel's C function is called: its `call` and its `aligned`.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// The kernel has its arguments already. The scope is the one outside it.
llvm::Error buildCall(const syntax::Kernel &definition, const Scope &scope, Kernel &kernel);

} // namespace bfly
