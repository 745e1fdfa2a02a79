// Reads the integers that users give to `new` and `run`.

#pragma once

#include "ir/Program.h"

namespace bfly {

/// Decimal or 0x hexadecimal, with an optional sign, and at most 120 bits.
std::optional<Integer> parseInteger(llvm::StringRef text);

/// Reads exactly `count` words within the argument's range. They may be split by blanks, commas
/// or semicolons, and enclosed in brackets or braces.
llvm::Expected<std::vector<int64_t>> parseWords(llvm::StringRef text, const Argument &argument,
                                                size_t count);

} // namespace bfly
