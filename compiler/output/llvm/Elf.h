// Machine code for ELF, which carries its contracts so that it can be proved as it stands.

#pragma once

#include "output/Build.h"
#include "output/llvm/MachineCode.h"

namespace bfly {

struct ElfCode {
  MachineCode assembly;
  /// What the assembler makes of that, so one proof is about both.
  std::string object;
};

/// The build's own triple if that has ELF, and otherwise the platform's default.
std::string elfTriple(const Build &build);

llvm::Expected<ElfCode> emitElf(const Build &build, llvm::StringRef ir);

} // namespace bfly
