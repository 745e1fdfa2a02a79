#include "tool/Files.h"

#include "tool/Session.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = llvm::sys::fs;

namespace bfly {
namespace {

llvm::Error cannotWrite(llvm::StringRef path, const llvm::Twine &why) {
  return usageError("cannot write " + (path == "-" ? "standard output" : path) + ": " + why);
}

llvm::Error writeTo(llvm::raw_fd_ostream &stream, const OutputFile &file) {
  stream << file.bytes;
  stream.flush();
  std::error_code problem = stream.error();
  stream.clear_error();
  return problem ? cannotWrite(file.path, problem.message()) : llvm::Error::success();
}

/// Devices and pipes cannot be replaced, only written to.
bool isStream(const std::string &path) {
  bool special = false;
  return path == "-" || (!fs::is_other(path, special) && special);
}

} // namespace

llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs) {
  std::vector<std::pair<fs::TempFile, std::string>> staged;
  auto discard = llvm::make_scope_exit([&] {
    for (auto &[temporary, destination] : staged)
      llvm::consumeError(temporary.discard());
  });

  llvm::StringMap<llvm::StringRef> contents;
  for (const OutputFile &file : files) {
    if (isStream(file.path))
      continue;
    if (fs::is_directory(file.path))
      return cannotWrite(file.path, "it is a directory");
    if (llvm::any_of(inputs, [&](auto &input) { return fs::equivalent(file.path, input); }))
      return cannotWrite(file.path, "it is the input");
    if (fs::exists(file.path) && !fs::can_write(file.path))
      return cannotWrite(file.path, "it is read-only");
    // A symbolic link stays one, and the file that it names is replaced.
    llvm::SmallString<128> destination;
    if (fs::real_path(file.path, destination))
      destination = file.path;
    std::ignore = fs::make_absolute(destination);
    llvm::sys::path::remove_dots(destination);
    auto [earlier, isNew] = contents.try_emplace(destination, file.bytes);
    if (!isNew && earlier->second != file.bytes)
      return cannotWrite(file.path, "two different outputs have that name");
    llvm::SmallString<128> model = llvm::sys::path::parent_path(destination);
    llvm::sys::path::append(model, ".bfly-%%%%%%%%");
    llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(model);
    if (!temporary)
      return cannotWrite(file.path, llvm::toString(temporary.takeError()));
    llvm::raw_fd_ostream stream(temporary->FD, false);
    staged.emplace_back(std::move(*temporary), destination.str());
    BFLY_CHECK(writeTo(stream, file));
  }

  for (const OutputFile &file : files) {
    if (!isStream(file.path))
      continue;
    std::error_code problem;
    llvm::raw_fd_ostream stream(file.path, problem);
    BFLY_CHECK(problem ? cannotWrite(file.path, problem.message()) : writeTo(stream, file));
  }
  for (auto &[temporary, destination] : staged)
    if (llvm::Error problem = temporary.keep(destination))
      return cannotWrite(destination, llvm::toString(std::move(problem)));
  return llvm::Error::success();
}

} // namespace bfly
