// Assembly to an object, by LLVM's assembler. The triple's instruction set must be initialised.

#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace bfly::verify {

/// For text that bfly has just written. The error is the assembler's first.
llvm::Expected<std::string> assemble(llvm::MemoryBufferRef text, llvm::StringRef triple);

/// For any text. One line can ask for terabytes or for a loop without end, so the assembler runs in
/// a process of its own, with limits on its time and its memory.
llvm::Expected<std::string> assembleWithLimits(llvm::MemoryBufferRef text, llvm::StringRef triple);

} // namespace bfly::verify
