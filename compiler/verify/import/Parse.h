// Reads text as valid LLVM IR, without letting any text exhaust the stack or the memory.

#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bfly::verify {

/// Fills an empty module. It then passes LLVM's own verifier, and has no alias or ifunc.
llvm::Error parse(llvm::MemoryBufferRef text, llvm::Module &module);

} // namespace bfly::verify
