// Puts the declarations of each imported file in the place of its first import.

#include "tool/Programs.h"

#include "dsl/Parse.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace bfly {
namespace {

constexpr size_t maxFiles = 64;

class ProgramReader {
public:
  explicit ProgramReader(Session &session) : session(session) {}

  Expected<syntax::File> read(const std::string &path, StringRef text) {
    bytes += text.size();
    if (bytes > maxProgramBytes)
      return errorAt({}, "the program and its imports are larger than the limit of 1 MiB");
    BFLY_TRY(syntax::File own, parse(text));
    llvm::sys::fs::UniqueID identity;
    if (path == "-" || llvm::sys::fs::getUniqueID(path, identity))
      identity = {0, 0};
    seen.insert(identity);
    open.emplace_back(identity, path);

    auto isModule = [](const syntax::Declaration &each) {
      return std::holds_alternative<syntax::Module>(each);
    };
    const bool isNamed = llvm::any_of(own.declarations, isModule);
    syntax::File file{own.start, {}};
    for (syntax::Declaration &declaration : own.declarations) {
      const auto *import = std::get_if<syntax::Import>(&declaration);
      if (!import) {
        file.declarations.push_back(std::move(declaration));
        continue;
      }
      BFLY_TRY(syntax::File other, follow(import->path, path));
      if (isNamed)
        llvm::erase_if(other.declarations, isModule);
      llvm::move(other.declarations, std::back_inserter(file.declarations));
    }
    open.pop_back();
    return file;
  }

private:
  Expected<syntax::File> follow(syntax::Token quoted, StringRef from) {
    const StringRef name = quoted.text.drop_front().drop_back();
    llvm::SmallString<128> path(
        llvm::sys::path::is_absolute(name) ? "" : llvm::sys::path::parent_path(from));
    llvm::sys::path::append(path, name == "-" ? "./-" : name);
    llvm::sys::fs::file_status status;
    std::error_code failure = llvm::sys::fs::status(path, status);
    if (!failure && llvm::sys::fs::is_directory(status))
      failure = std::make_error_code(std::errc::is_a_directory);
    if (failure)
      return asUsageError(errorAt(quoted.loc(), "cannot import " + path + ": " + failure.message(),
                                  name.contains('\\')
                                      ? "write / between folders"
                                      : "a path is from the folder of the importing file"));

    const auto first =
        llvm::find_if(open, [&](const auto &each) { return each.first == status.getUniqueID(); });
    if (first != open.end())
      return errorAt(quoted.loc(),
                     "the imports form a circle: " +
                         llvm::join(llvm::make_second_range(llvm::make_range(first, open.end())),
                                    " imports ") +
                         " imports " + first->second,
                     "move what they share to a file that imports none of them");
    if (seen.contains(status.getUniqueID()))
      return syntax::File{};
    if (seen.size() == maxFiles)
      return errorAt(quoted.loc(),
                     "the program has more than the limit of " + llvm::Twine(maxFiles) + " files");
    BFLY_TRY(const StringRef text, session.read(path, maxProgramBytes));
    return read(path.str().str(), text);
  }

  Session &session;
  size_t bytes = 0;
  std::set<llvm::sys::fs::UniqueID> seen;
  /// The files that are being read, each imported by the one before.
  std::vector<std::pair<llvm::sys::fs::UniqueID, std::string>> open;
};

Error replaceParameter(Session &session, syntax::File &file, StringRef definition) {
  const auto [left, value] = definition.split('=');
  const StringRef name = left.trim();
  if (name.empty() || value.trim().empty())
    return usageError("-D takes NAME=EXPR, not '" + definition + "'");
  std::vector<std::string> known;
  for (syntax::Declaration &declaration : file.declarations) {
    auto *param = std::get_if<syntax::Param>(&declaration);
    if (!param || known.emplace_back(param->name.text) != name)
      continue;
    BFLY_TRY(const StringRef text,
             session.sources.add("<-D>", ("param " + name + " = " + value + ";").str()));
    Expected<syntax::File> parsed = parse(text);
    if (!parsed)
      return asUsageError(parsed.takeError());
    if (parsed->declarations.size() != 1)
      return usageError("-D takes one expression, not '" + value + "'");
    param->value = std::move(std::get<syntax::Param>(parsed->declarations[0]).value);
    param->isReplaced = true;
    return Error::success();
  }
  const std::string suggestion = suggestName(name, known);
  return usageError("-D names '" + name + "', and the program has no such parameter",
                    !suggestion.empty() ? suggestion
                    : known.empty()
                        ? "it replaces what is declared as in 'param " + name.str() + " = 1;'"
                        : "its parameters are " + llvm::join(known, ", "));
}

} // namespace

Expected<syntax::File> readProgram(Session &session, const ProgramOptions &options,
                                   StringRef text) {
  BFLY_TRY(syntax::File file, ProgramReader(session).read(options.file, text));
  for (const std::string &definition : options.definitions)
    BFLY_CHECK(replaceParameter(session, file, definition));
  return file;
}

} // namespace bfly
