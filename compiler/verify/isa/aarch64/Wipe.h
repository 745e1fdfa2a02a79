// The assembly that clears the dead stack and the registers after a kernel has returned. In IR, the
// verifier admits this one text, because it changes nothing that the caller can rely on.

#pragma once

namespace llvm {
class CallInst;
class InlineAsm;
class LLVMContext;
} // namespace llvm

namespace bfly::verify::aarch64 {

/// Its one operand is the number of bytes to clear below the stack pointer.
llvm::InlineAsm *wipeAssembly(llvm::LLVMContext &context);

/// Whether the call runs that assembly, on no more stack than a kernel may have.
bool isWipe(const llvm::CallInst &call);

} // namespace bfly::verify::aarch64
