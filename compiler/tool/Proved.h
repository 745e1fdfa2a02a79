// The end of the pipeline: from scheduled code to IR and machine code that the verifier has proved.

#pragma once

#include "output/llvm/Elf.h"
#include "tool/Pipeline.h"
#include "verify/judge/Verdict.h"

namespace bfly {

/// Machine code, with the verifier's verdict on each of its functions.
struct ProvedElf : ElfCode {
  std::vector<verify::KernelVerdict> verdicts;
};

/// If `unproved` gives a reason not to try for a proof, or the options do, it warns. If `elf` is
/// given, it gets the machine code, which is proved too.
llvm::Expected<std::string> emitProved(const Pipeline &pipeline, const Build &build,
                                       llvm::StringRef unproved = "", ProvedElf *elf = nullptr);

/// The same, but a kernel that is not proved gets a strategy that is, unless the user chose one.
llvm::Expected<std::string> emitOrReplan(Pipeline &pipeline, Build &build,
                                         llvm::StringRef unproved = "", ProvedElf *elf = nullptr);

} // namespace bfly
