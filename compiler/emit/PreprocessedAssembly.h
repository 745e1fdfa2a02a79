// A .S file, which the C preprocessor reads before the assembler, for a library to ship as source.

#pragma once

#include "llvm/Support/Error.h"

namespace bfly {

/// The IR as assembly for ELF and for Mach-O, of which the preprocessor keeps one on x86-64, and
/// neither elsewhere.
llvm::Expected<std::string> emitPreprocessedAssembly(llvm::StringRef ir);

} // namespace bfly
