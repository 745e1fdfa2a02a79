// Characters that come along when text is pasted from a paper or a web page.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace bfly {

/// The bytes in the blank or invisible character outside ASCII that opens `text`, or 0.
size_t blankLength(llvm::StringRef text);

/// What to write in place of the first character outside ASCII, or empty if nothing is known.
std::string fixForPasted(llvm::StringRef text);

/// The same where only a number may stand.
std::string fixForNumber(llvm::StringRef text);

} // namespace bfly
