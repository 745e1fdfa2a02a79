// Builds the LLVM function of one phase: its buffers, loops and instructions.

#pragma once

#include "target/Code.h"

namespace llvm {
class Function;
class Module;
class Value;
} // namespace llvm

namespace bfly {

llvm::Function *buildFunction(llvm::Module &module, const std::string &symbol, const Code &code);

/// A function with an empty entry block, which takes each buffer that is no temporary.
llvm::Function *createFunction(llvm::Module &module, const std::string &symbol,
                               llvm::ArrayRef<Buffer> buffers, bool returnsFlag);

/// Allocates the temporaries, and returns the address of every buffer.
std::vector<llvm::Value *> buildBuffers(llvm::Function &function, llvm::ArrayRef<Buffer> buffers,
                                        const Target &target);

} // namespace bfly
