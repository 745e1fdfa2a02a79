// One Rust module to vendor: a safe function for each kernel, and the assembly for ELF and Mach-O.

#pragma once

#include "output/Build.h"
#include "output/llvm/Elf.h"

namespace bfly {

llvm::Expected<std::string> emitRust(const Build &build, llvm::StringRef ir, const ElfCode &elf);

} // namespace bfly
