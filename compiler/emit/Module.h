// A program's kernels as LLVM IR, and as machine code.

#pragma once

#include "emit/Code.h"
#include "target/Target.h"

#include <map>

namespace bfly {

/// Returns textual IR.
llvm::Expected<std::string> emitIR(const Program &program, llvm::ArrayRef<LoweredKernel> kernels,
                                   const Target &target, const Cpu &cpu);

struct MachineCode {
  enum Form { Assembly, Object };
  std::string bytes;
  /// For each symbol, the bytes of stack that a call may touch.
  std::map<std::string, uint64_t> stackUse;
};

/// Takes the IR as text, so that what is compiled is exactly what was verified.
llvm::Expected<MachineCode> emitMachineCode(llvm::StringRef ir, MachineCode::Form form,
                                            const Target &target);

} // namespace bfly
