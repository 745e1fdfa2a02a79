// The assembly that clears the dead stack and the registers after a kernel has returned. The
// verifier admits this one text, because it changes nothing that the caller can rely on. That it
// clears enough of the stack is not proved.

#pragma once

#include <string>

namespace llvm {
class Function;
class InlineAsm;
class CallInst;
} // namespace llvm

namespace bfly::verify::x86 {

/// The assembly for a function, whose target features say which registers there are. Its one
/// operand is the number of bytes to clear below the stack pointer.
llvm::InlineAsm *wipeAssembly(const llvm::Function &function);

/// Whether the call runs that assembly, on no more stack than a kernel may have.
bool isWipe(const llvm::CallInst &call);

} // namespace bfly::verify::x86
