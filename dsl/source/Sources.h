// Owns the text of every input, and prints diagnostics that point into it.

#pragma once

#include "source/SourceError.h"

#include "llvm/Support/SourceMgr.h"

namespace bfly {

class Sources {
public:
  /// Keeps a copy of `bytes` as UTF-8 with no byte order mark, and returns it.
  /// Fails if they are not text.
  llvm::Expected<llvm::StringRef> add(llvm::StringRef name, llvm::StringRef bytes);

  /// "file:line:column", with the column counted in characters.
  std::string position(llvm::SMLoc loc) const;
  unsigned line(llvm::SMLoc loc) const;
  llvm::StringRef lineText(llvm::SMLoc loc) const;

  /// Prints the message, the source line, a caret and the fix.
  void print(llvm::raw_ostream &os, llvm::StringRef severity, const Diagnostic &diagnostic) const;

private:
  /// The line of `loc`, as the text before it and the text from it on.
  std::pair<llvm::StringRef, llvm::StringRef> splitLine(llvm::SMLoc loc) const;

  llvm::SourceMgr manager;
};

} // namespace bfly
