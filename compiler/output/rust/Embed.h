// Makes a whole file of assembly fit to stand inside someone else's object.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace bfly {

/// Every name that it defines gets the suffix. The entries become weak and hidden, so that a
/// program may hold several copies of the same code, and all else becomes local.
std::string embed(llvm::StringRef assembly, llvm::ArrayRef<std::string> entries,
                  llvm::StringRef suffix, bool isMachO);

} // namespace bfly
