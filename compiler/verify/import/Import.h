// Finds the kernels of a module of LLVM IR.

#pragma once

#include "verify/machine/Kernel.h"

#include <deque>

namespace llvm {
class Module;
} // namespace llvm

namespace bfly::verify {

/// Fails if the module has no kernel, or holds code without a well-formed contract. The kernels
/// point into the module, and at each other.
llvm::Expected<std::deque<Kernel>> importModule(const llvm::Module &module);

} // namespace bfly::verify
