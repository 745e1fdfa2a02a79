// Writes a command's results: all of them, or none.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace bfly {

struct OutputFile {
  /// "-" is standard output.
  std::string path;
  std::string bytes;
};

/// Refuses to write over any of `inputs`. No file is replaced until every one is complete.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs);

/// A rule for Make that says that the files depend on the inputs.
std::string ruleFor(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs);

} // namespace bfly
