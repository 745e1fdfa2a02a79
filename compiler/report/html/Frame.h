// What every page has around its kernels: the head, the links, the introduction and the source.

#pragma once

#include "ir/Program.h"

namespace bfly::html {

/// Links to a section with the id kernel-NAME for each. `machine` says what the code is for.
void openPage(llvm::raw_ostream &os, const Program &program, llvm::ArrayRef<const Kernel *> kernels,
              llvm::StringRef machine);
void closePage(llvm::raw_ostream &os, llvm::StringRef programText);

/// Raises the powers and lowers the modulus of "Z_3329[x]/(x^256 + 1)".
std::string typeset(const Ring &ring);
std::string signatureOf(const Kernel &kernel);

} // namespace bfly::html
