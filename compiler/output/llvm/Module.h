// A program's kernels as LLVM IR.

#pragma once

#include "output/Build.h"
#include "output/llvm/MachineCode.h"

namespace bfly {

/// Returns textual IR.
llvm::Expected<std::string> emitIR(const Build &build);

} // namespace bfly
