// Goes through the lines, renames what they define, and drops what speaks for the whole object.

#include "output/rust/Embed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace bfly {
namespace {

bool isInName(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

/// The name that a line defines, or nothing.
StringRef definedBy(StringRef line) {
  if (line.consume_back(":"))
    return line;
  line = line.ltrim();
  if (line.consume_front(".comm"))
    return line.split(',').first.trim();
  // The name follows the segment and the section.
  return line.starts_with(".zerofill") ? line.split(',').second.split(',').second.split(',').first
                                       : "";
}

/// The first word of an instruction or a directive is no name.
std::string renamed(StringRef line, const llvm::StringSet<> &names, StringRef suffix) {
  std::string text;
  for (bool mayBeName = line.ends_with(":"); !line.empty(); mayBeName = true) {
    const StringRef gap = line.take_until(isInName),
                    word = line.drop_front(gap.size()).take_while(isInName);
    text += gap;
    text += word;
    if (mayBeName && !gap.ends_with("%") && names.contains(word))
      text += suffix;
    line = line.drop_front(gap.size() + word.size());
  }
  return text;
}

} // namespace

std::string embed(StringRef assembly, llvm::ArrayRef<std::string> entries, StringRef suffix,
                  bool isMachO) {
  llvm::StringSet<> names;
  for (const StringRef line : llvm::split(assembly, '\n'))
    if (const StringRef name = definedBy(line); !name.empty())
      names.insert(name);

  std::string text;
  llvm::raw_string_ostream os(text);
  const char *const prefix = isMachO ? "_" : "";
  os << "\t.ifndef\t" << prefix << entries[0] << suffix << "\n\t.text\n";
  for (const std::string &entry : entries)
    for (const char *directive : isMachO
                                     ? std::vector{".globl", ".weak_definition", ".private_extern"}
                                     : std::vector{".weak", ".hidden"})
      os << "\t" << directive << "\t" << prefix << entry << suffix << "\n";
  bool isLoaded = true;
  for (const StringRef line : llvm::split(assembly.rtrim(), '\n')) {
    const StringRef directive = line.ltrim().take_while(isInName);
    if (directive == ".section" || directive == ".text")
      isLoaded = !line.contains(".note.") && !line.contains(".bfly.");
    if (isLoaded && !llvm::is_contained({".file", ".globl", ".hidden", ".private_extern",
                                         ".build_version", ".subsections_via_symbols"},
                                        directive))
      os << renamed(line, names, suffix) << "\n";
  }
  return text + "\t.text\n\t.endif\n";
}

} // namespace bfly
