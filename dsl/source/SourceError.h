// The error that every stage returns when the user's input is wrong.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SMLoc.h"

#include <string>

namespace bfly {

struct Diagnostic {
  /// May be invalid, for a fault that has no place in a file.
  llvm::SMLoc loc;
  std::string message;
  /// What to do about it, or empty.
  std::string fix;
};

class SourceError : public llvm::ErrorInfo<SourceError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): the name is LLVM's.

  explicit SourceError(Diagnostic diagnostic) : diagnostic(std::move(diagnostic)) {}
  void log(llvm::raw_ostream &os) const override;
  std::error_code convertToErrorCode() const override;

  Diagnostic diagnostic;
};

llvm::Error errorAt(llvm::SMLoc loc, const llvm::Twine &message, const llvm::Twine &fix = "");

/// "did you mean 'x'?" for the closest of `known`, or empty if none is close.
std::string suggestName(llvm::StringRef name, llvm::ArrayRef<std::string> known);

} // namespace bfly

#define BFLY_JOIN_TOKENS(a, b) a##b
#define BFLY_JOIN(a, b) BFLY_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
/// Assigns the value of an Expected to `target`, or returns its error.
#define BFLY_TRY(target, ...)                                                                      \
  auto BFLY_JOIN(tried, __LINE__) = (__VA_ARGS__);                                                 \
  if (!BFLY_JOIN(tried, __LINE__))                                                                 \
    return BFLY_JOIN(tried, __LINE__).takeError();                                                 \
  target = std::move(*BFLY_JOIN(tried, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

/// Returns an Error if it is a failure.
#define BFLY_CHECK(...)                                                                            \
  do {                                                                                             \
    if (llvm::Error checked = (__VA_ARGS__))                                                       \
      return checked;                                                                              \
  } while (false)
