// One run of the program: its sources, its diagnostics and its exit status.

#pragma once

#include "source/Sources.h"

#include <deque>

namespace bfly {

/// Bad usage, or a file that cannot be opened or written. Every other error blames the input.
llvm::Error usageError(const llvm::Twine &message, const llvm::Twine &fix = "");
/// Keeps the message and the fix, for an error that an option caused.
llvm::Error asUsageError(llvm::Error error);

class Session {
public:
  /// Reads a text file of at most `limit` bytes, or standard input for "-".
  llvm::Expected<llvm::StringRef> read(llvm::StringRef path, size_t limit);

  /// The same for machine code, which is left as it is unless it is assembly.
  llvm::Expected<llvm::MemoryBufferRef> readCode(llvm::StringRef path, size_t limit);

  void warn(const llvm::Twine &message) const;
  /// Prints the errors, and returns the exit status that they call for.
  int finish(llvm::Error errors) const;

  Sources sources;
  /// The path of each file that it has read.
  std::vector<std::string> inputs;

private:
  llvm::Expected<std::string> readBytes(llvm::StringRef path, size_t limit);

  std::deque<std::pair<std::string, std::string>> binaries;
};

} // namespace bfly
