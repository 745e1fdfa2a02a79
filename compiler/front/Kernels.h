// Kernels: their contracts, and that the bases in their expressions agree.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// A ring or a basis, as a type, has an empty range until one is given.
llvm::Expected<Type> buildType(const syntax::Type &written, const Scope &scope,
                               const Program &program);

llvm::Expected<Kernel> buildKernel(const syntax::Kernel &definition, const Scope &scope,
                                   const Program &program);

} // namespace bfly
