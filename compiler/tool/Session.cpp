// Reads files within their limits, and turns errors into messages and an exit status.

#include "tool/Session.h"

#include "verify/object/Image.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = llvm::sys::fs;

namespace bfly {
namespace {

constexpr unsigned maxErrors = 20;

class UsageError : public llvm::ErrorInfo<UsageError, SourceError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): the name is LLVM's.
  using ErrorInfo::ErrorInfo;
};

char UsageError::ID;

llvm::StringRef nameOf(llvm::StringRef path) { return path == "-" ? "<stdin>" : path; }

/// Stops just past the limit, since the file may be a pipe with no end.
llvm::Expected<std::string> readUpTo(llvm::StringRef path, size_t limit) {
  fs::file_t file = fs::getStdinHandle();
  if (path != "-") {
    BFLY_TRY(file, fs::openNativeFileForRead(path));
  }
  auto close = llvm::make_scope_exit([&] {
    if (path != "-")
      std::ignore = fs::closeFile(file);
  });
  std::string bytes;
  std::vector<char> chunk(size_t{1} << 16);
  while (bytes.size() <= limit) {
    BFLY_TRY(size_t count, fs::readNativeFile(file, chunk));
    if (count == 0)
      break;
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

} // namespace

llvm::Error usageError(const llvm::Twine &message, const llvm::Twine &fix) {
  return llvm::make_error<UsageError>(Diagnostic{{}, message.str(), fix.str()});
}

llvm::Error asUsageError(llvm::Error error) {
  return llvm::handleErrors(std::move(error), [](const SourceError &cause) {
    return llvm::make_error<UsageError>(cause.diagnostic);
  });
}

llvm::Expected<std::string> Session::readBytes(llvm::StringRef path, size_t limit) {
  const llvm::StringRef name = nameOf(path);
  if (path == "-" && llvm::is_contained(inputs, path))
    return usageError("standard input can stand for only one file");
  inputs.push_back(path.str());
  llvm::Expected<std::string> bytes = readUpTo(path, limit);
  if (!bytes)
    return usageError("cannot read " + name + ": " + llvm::toString(bytes.takeError()));
  if (bytes->size() > limit)
    return errorAt({}, name + " is larger than the limit of " + llvm::Twine(limit >> 20) + " MiB");
  return bytes;
}

llvm::Expected<llvm::StringRef> Session::read(llvm::StringRef path, size_t limit) {
  BFLY_TRY(const std::string bytes, readBytes(path, limit));
  return sources.add(nameOf(path), bytes);
}

llvm::Expected<llvm::MemoryBufferRef> Session::readCode(llvm::StringRef path, size_t limit) {
  BFLY_TRY(std::string bytes, readBytes(path, limit));
  auto &[name, kept] = binaries.emplace_back(nameOf(path), "");
  if (verify::isBinary(bytes))
    return llvm::MemoryBufferRef(kept = std::move(bytes), name);
  BFLY_TRY(const llvm::StringRef text, sources.add(name, bytes));
  return llvm::MemoryBufferRef(text, name);
}

void Session::warn(const llvm::Twine &message) const {
  sources.print(llvm::errs(), "warning", {{}, message.str(), ""});
}

int Session::finish(llvm::Error errors) const {
  int status = 0;
  unsigned printed = 0;
  auto report = [&](const Diagnostic &diagnostic, int severity) {
    status = std::max(status, severity);
    if (printed++ < maxErrors)
      sources.print(llvm::errs(), "error", diagnostic);
  };
  llvm::handleAllErrors(
      std::move(errors), [&](const UsageError &error) { report(error.diagnostic, 2); },
      [&](const SourceError &error) { report(error.diagnostic, 1); },
      [&](const llvm::ErrorInfoBase &error) { report({{}, error.message(), ""}, 1); });
  return status;
}

} // namespace bfly
