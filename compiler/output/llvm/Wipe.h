// Clears what a kernel leaves of its inputs on the stack and in registers.

#pragma once

#include "output/llvm/MachineCode.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly {

/// Moves the kernel's code to an internal function. The kernel calls that, and then clears as much
/// stack as `measured`, the code without the wipe, says that it uses.
void addWipe(llvm::Function &kernel, const Platform &platform, const MachineCode &measured);

} // namespace bfly
