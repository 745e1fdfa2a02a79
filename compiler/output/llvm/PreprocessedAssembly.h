// A .S file, which the C preprocessor reads before the assembler, for a library to ship as source.

#pragma once

#include "output/llvm/Elf.h"

namespace bfly {

/// The build's IR as assembly for several systems. The preprocessor keeps the one that it runs for,
/// and on any other machine, none.
llvm::Expected<std::string> emitPreprocessedAssembly(const Build &build, llvm::StringRef ir,
                                                     const ElfCode &elf);

/// The part for one system, without comments.
llvm::Expected<std::string> assemblyFor(llvm::StringRef triple, const Platform &platform,
                                        llvm::StringRef ir, const ElfCode &elf);

} // namespace bfly
