// A program's kernels as LLVM IR.

#pragma once

#include "emit/Build.h"
#include "emit/MachineCode.h"

namespace bfly {

/// Returns textual IR.
llvm::Expected<std::string> emitIR(const Build &build);

inline llvm::Expected<std::string> emitIR(const Program &program,
                                          llvm::ArrayRef<LoweredKernel> kernels,
                                          const Target &target, const Cpu &cpu) {
  return emitIR({&program, &cpu, {{&target, kernels.vec()}}});
}
inline llvm::Expected<MachineCode> emitMachineCode(llvm::StringRef ir, MachineCode::Form form,
                                                   const Target &) {
  return emitMachineCode(ir, form);
}

} // namespace bfly
