// Reads a kernel that is made of phases: buffers on the stack, and calls of other kernels on them.

#pragma once

#include "verify/machine/Kernel.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly::verify {

/// For each function that has a contract.
using Kernels = llvm::DenseMap<const llvm::Function *, const Kernel *>;

/// Refuses any other instruction, and any argument that is not a whole buffer.
llvm::Expected<Calls> importCalls(const llvm::Function &kernel, const Kernels &kernels);

} // namespace bfly::verify
