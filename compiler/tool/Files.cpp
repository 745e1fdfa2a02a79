// Each file is first written under a spare name in its own folder. Once all are complete they are
// renamed into place, and if one cannot be, the files that the others replaced are put back.

#include "tool/Files.h"

#include "tool/Session.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace fs = llvm::sys::fs;
using Path = std::filesystem::path;

namespace bfly {
namespace {

Path folderOf(const Path &path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Where an output's name leads.
struct Place {
  const OutputFile *file;
  /// With symbolic links followed, so that a link stays one. It need not exist.
  Path path;
  /// For "-", /dev/stdout and the like: a file that the caller has open, perhaps to append to.
  std::optional<int> descriptor = {};
  fs::file_status status = {};
  /// The spare names of the new file before it is in place, and of the old one after.
  Path fresh = {}, old = {};

  /// Devices and pipes cannot be replaced, only written to.
  bool isStream() const { return descriptor || fs::is_other(status); }
  bool holds(const fs::file_status &other) const {
    return fs::is_regular_file(status) && fs::exists(other) && fs::equivalent(status, other);
  }
  llvm::Error refuse(const llvm::Twine &why) const {
    return usageError("cannot write " + (file->path == "-" ? "standard output" : file->path) +
                      ": " + why);
  }
  llvm::Error check(std::error_code problem) const {
    return problem ? refuse(problem.message()) : llvm::Error::success();
  }
};

llvm::Expected<Place> locate(const OutputFile &file) {
  Place place{&file, file.path};
  if (file.path == "-") {
    place.descriptor = STDOUT_FILENO;
    BFLY_CHECK(place.check(fs::status(STDOUT_FILENO, place.status)));
    return place;
  }
  // This finds a name that is too long, and links that go round in a circle.
  if (const std::error_code problem = fs::status(file.path, place.status);
      problem != std::errc::no_such_file_or_directory || file.path.empty())
    BFLY_CHECK(place.check(problem));
  if (fs::is_directory(place.status))
    return place.refuse("it is a directory");

  while (fs::is_symlink_file(place.path.native())) {
    if (fs::equivalent(folderOf(place.path).native(), "/dev/fd")) {
      place.descriptor = std::stoi(place.path.filename());
      return place;
    }
    std::error_code problem;
    place.path = place.path.parent_path() / std::filesystem::read_symlink(place.path, problem);
    BFLY_CHECK(place.check(problem));
  }
  if (fs::exists(place.status) && !fs::can_write(file.path))
    return place.refuse("it is read-only");
  return place;
}

bool isInput(const Place &place, const std::string &input) {
  fs::file_status status;
  return !(input == "-" ? fs::status(STDIN_FILENO, status) : fs::status(input, status)) &&
         place.holds(status);
}

/// Whether one would take the other's place. Streams only follow each other.
bool collide(const Place &a, const Place &b) {
  if (a.isStream() || b.isStream())
    return a.isStream() != b.isStream() && a.holds(b.status);
  return a.path.filename() == b.path.filename() &&
         fs::equivalent(folderOf(a.path).native(), folderOf(b.path).native());
}

/// LLVM's temporary files will not do: they take each '%' of the folder's name for a random digit.
Path spareNameBeside(const Path &path) {
  llvm::SmallString<32> name;
  fs::createUniquePath(".bfly-%%%%%%%%%%%%", name, false);
  return path.parent_path() / name.c_str();
}

llvm::Error writeTo(int descriptor, const Place &place) {
  llvm::raw_fd_ostream stream(descriptor, !place.descriptor, true);
  stream << place.file->bytes;
  if (!place.descriptor)
    stream.close();
  const std::error_code problem = stream.error();
  stream.clear_error();
  return place.check(problem);
}

llvm::Error writeFresh(Place &place) {
  const Path name = spareNameBeside(place.path);
  const bool replaces = fs::exists(place.status);
  int descriptor = -1;
  BFLY_CHECK(
      place.check(fs::openFileForWrite(name.native(), descriptor, fs::CD_CreateNew, fs::OF_None,
                                       replaces ? fs::owner_write : fs::all_read | fs::all_write)));
  place.fresh = name;
  llvm::sys::RemoveFileOnSignal(name.native());
  // A closed pipe or a limit on size then fails a write, and does not end the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (replaces) {
    // Only root may give a file away, and some file systems have no owners or modes.
    std::ignore =
        fs::changeFileOwnership(descriptor, place.status.getUser(), place.status.getGroup());
    std::ignore = fs::setPermissions(descriptor, place.status.permissions() & fs::all_all);
  }
  return writeTo(descriptor, place);
}

llvm::Error writeStream(const Place &place) {
  int descriptor = place.descriptor.value_or(-1);
  if (!place.descriptor)
    BFLY_CHECK(place.check(fs::openFileForWrite(place.file->path, descriptor)));
  return writeTo(descriptor, place);
}

llvm::Error moveIntoPlace(llvm::MutableArrayRef<Place> places) {
  // An interrupt waits until the files are all new or all old.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  auto unblock = llvm::make_scope_exit([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  auto undo = llvm::make_scope_exit([&] {
    for (const Place &place : places)
      if (!place.old.empty())
        std::ignore = fs::rename(place.old.native(), place.path.native());
      else if (place.fresh.empty())
        std::ignore = fs::remove(place.path.native());
  });
  for (Place &place : places) {
    // Nothing can fail after the last, so its old file need not be kept.
    if (fs::exists(place.status) && &place != &places.back()) {
      const Path name = spareNameBeside(place.path);
      BFLY_CHECK(place.check(fs::rename(place.path.native(), name.native())));
      place.old = name;
    }
    BFLY_CHECK(place.check(fs::rename(place.fresh.native(), place.path.native())));
    place.fresh.clear();
  }
  undo.release();
  for (const Place &place : places)
    if (!place.old.empty())
      std::ignore = fs::remove(place.old.native());
  return llvm::Error::success();
}

} // namespace

llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs) {
  std::vector<Place> places;
  for (const OutputFile &file : files) {
    BFLY_TRY(Place place, locate(file));
    if (llvm::any_of(inputs, [&](const std::string &input) { return isInput(place, input); }))
      return place.refuse("it is the input");
    const auto earlier =
        llvm::find_if(places, [&](const Place &other) { return collide(place, other); });
    if (earlier == places.end())
      places.push_back(std::move(place));
    else if (earlier->file->bytes != file.bytes)
      return place.refuse("two different outputs have that name");
  }

  auto discard = llvm::make_scope_exit([&] {
    for (const Place &place : places)
      if (!place.fresh.empty())
        std::ignore = fs::remove(place.fresh.native());
  });
  for (Place &place : places)
    if (!place.isStream())
      BFLY_CHECK(writeFresh(place));
  for (const Place &place : places)
    if (place.isStream())
      BFLY_CHECK(writeStream(place));
  llvm::erase_if(places, [](const Place &place) { return place.isStream(); });
  return moveIntoPlace(places);
}

std::string ruleFor(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs) {
  auto escaped = [](llvm::StringRef path) {
    std::string text;
    for (const char next : path) {
      text += next == '$' ? "$" : next == ' ' || next == '#' ? "\\" : "";
      text += next;
    }
    return text;
  };
  std::string rule, phonies;
  for (const OutputFile &file : files)
    if (file.path != "-")
      rule += (rule.empty() ? "" : " ") + escaped(file.path);
  rule += ":";
  // An input with a rule of its own may vanish without stopping Make.
  for (const std::string &input : inputs)
    if (input != "-") {
      rule += " " + escaped(input);
      phonies += escaped(input) + ":\n";
    }
  return rule + "\n" + phonies;
}

} // namespace bfly
