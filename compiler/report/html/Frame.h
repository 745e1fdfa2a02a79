// What every page has around its kernels: the verdict, the links, the terms and the source.

#pragma once

#include "report/Report.h"

namespace bfly::html {

struct Frame {
  const Program &program;
  /// The body has a section with the id kernel-NAME for each.
  llvm::SmallVector<const Kernel *> kernels;
  /// What the code is for.
  llvm::StringRef machine;
  const Verdict &verdict;
  llvm::StringRef programText;
};

void writePage(llvm::raw_ostream &os, const Frame &frame, llvm::StringRef body);
/// As a list of definitions, which `kind` styles.
void writeEntries(llvm::raw_ostream &os, const Entries &entries, llvm::StringRef kind);

/// Raises the powers and lowers the modulus of "Z_3329[x]/(x^256 + 1)".
std::string typeset(const Ring &ring);
std::string signatureOf(const Kernel &kernel);

} // namespace bfly::html
