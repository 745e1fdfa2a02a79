// A program's kernels as LLVM IR.

#pragma once

#include "emit/Build.h"
#include "emit/MachineCode.h"

namespace bfly {

/// Returns textual IR.
llvm::Expected<std::string> emitIR(const Build &build);

} // namespace bfly
