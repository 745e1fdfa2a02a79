// Decodes files, finds lines and columns, and prints a line with its caret.

#include "source/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace bfly {
namespace {

constexpr size_t excerptWidth = 200;
constexpr size_t longestMessage = 600;

bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

size_t countCharacters(StringRef text) {
  return text.size() - llvm::count_if(text, continuesCharacter);
}

StringRef firstCharacters(StringRef text, size_t count) {
  return text.take_while([&](char byte) { return continuesCharacter(byte) || count-- > 0; });
}

/// Tabs and control characters become blanks, so that the caret lines up.
std::string printable(StringRef text) {
  std::string result = text.str();
  for (char &byte : result)
    if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7F')
      byte = ' ';
  return result;
}

/// Messages quote names and numbers from the input, which may be of any length.
std::string shortened(StringRef message) {
  StringRef kept = firstCharacters(message, longestMessage);
  return printable(kept) + (kept.size() < message.size() ? "..." : "");
}

/// Without a byte order mark, UTF-16 shows by the zero byte in each of its first characters.
std::optional<std::string> fromUtf16(StringRef bytes) {
  auto zerosAt = [&](size_t at) {
    return bytes.size() >= 4 && !bytes[at] && !bytes[at + 2] && bytes[1 - at] && bytes[3 - at];
  };
  const std::string marked = (zerosAt(0) ? "\xFE\xFF" : zerosAt(1) ? "\xFF\xFE" : "") + bytes.str();
  const llvm::ArrayRef<char> raw(marked.data(), marked.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(raw) && raw.size() % 2 == 0 &&
      llvm::convertUTF16ToUTF8String(raw, converted))
    return converted;
  return std::nullopt;
}

} // namespace

llvm::Expected<StringRef> Sources::add(StringRef name, StringRef bytes) {
  std::string text = fromUtf16(bytes).value_or(bytes.str());
  // A carriage return by itself ends a line too.
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1))
    if (text[at + 1] != '\n')
      text[at] = '\n';
  StringRef kept = text;
  kept.consume_front("\uFEFF");
  kept.consume_back("\x1A");
  if (kept.contains('\0'))
    return errorAt({}, name + " is not text", "save it as UTF-8");
  unsigned id = manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(kept, name), {});
  return manager.getMemoryBuffer(id)->getBuffer();
}

std::pair<StringRef, StringRef> Sources::splitLine(llvm::SMLoc loc) const {
  StringRef text = manager.getMemoryBuffer(manager.FindBufferContainingLoc(loc))->getBuffer();
  size_t offset = loc.getPointer() - text.data();
  StringRef before = text.take_front(offset);
  return {before.drop_front(before.rfind('\n') + 1),
          text.drop_front(offset).take_until([](char c) { return c == '\n' || c == '\r'; })};
}

unsigned Sources::line(llvm::SMLoc loc) const { return manager.FindLineNumber(loc); }

StringRef Sources::lineText(llvm::SMLoc loc) const {
  auto [before, after] = splitLine(loc);
  return {before.data(), before.size() + after.size()};
}

std::string Sources::position(llvm::SMLoc loc) const {
  const auto *buffer = manager.getMemoryBuffer(manager.FindBufferContainingLoc(loc));
  return (buffer->getBufferIdentifier() + ":" + llvm::Twine(line(loc)) + ":" +
          llvm::Twine(countCharacters(splitLine(loc).first) + 1))
      .str();
}

void Sources::print(llvm::raw_ostream &os, StringRef severity, const Diagnostic &diagnostic) const {
  llvm::SMLoc loc = diagnostic.loc;
  os << (loc.isValid() ? position(loc) : "bfly") << ": " << severity << ": "
     << shortened(diagnostic.message) << "\n";
  if (loc.isValid()) {
    auto [before, after] = splitLine(loc);
    size_t left = countCharacters(before);
    size_t shown =
        std::min(left, excerptWidth - std::min(countCharacters(after), excerptWidth / 2));
    before = before.drop_front(firstCharacters(before, left - shown).size());
    os << printable(before) << printable(firstCharacters(after, excerptWidth - shown)) << "\n";
    os.indent(shown) << "^\n";
  }
  if (!diagnostic.fix.empty())
    os << "fix: " << shortened(diagnostic.fix) << "\n";
}

} // namespace bfly
