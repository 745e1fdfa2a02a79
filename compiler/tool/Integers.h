// Reads the integers that users give to `new` and `run`.

#pragma once

#include "ir/Formula.h"

namespace bfly {

/// Decimal or 0x hexadecimal, with an optional sign, and at most 120 bits.
std::optional<Integer> parseInteger(llvm::StringRef text);
/// How to write a number that seems to be in another base, such as c3d. Empty for any other text.
std::string fixForBase(llvm::StringRef text);

struct Number {
  Integer value = 0;
  /// As the file spells it.
  llvm::StringRef text;

  llvm::SMLoc loc() const { return llvm::SMLoc::getFromPointer(text.begin()); }
};

struct NumberList {
  /// Only the first few, if there are too many.
  std::vector<Number> numbers;
  size_t count = 0;
  /// Just past the last.
  llvm::SMLoc end;
};

/// Reads integers that are split by blanks, commas or semicolons, and keeps at most `limit`. They
/// may be a list in Python, C or Rust, complete with its declaration, comments and suffixes.
llvm::Expected<NumberList> parseList(llvm::StringRef text, size_t limit);

} // namespace bfly
