// Builds the LLVM function of one kernel.

#pragma once

#include "emit/Code.h"
#include "target/Target.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace bfly {

llvm::Function *buildFunction(llvm::Module &module, const std::string &symbol, const Code &code,
                              WordType word, const Target &target);

} // namespace bfly
