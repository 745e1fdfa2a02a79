// Kernels: their names and contracts.

#pragma once

#include "front/Scope.h"

namespace bfly {

llvm::Expected<Kernel> buildKernel(const syntax::Kernel &definition, const Scope &scope,
                                   const Program &program);

} // namespace bfly
