// A scanner for lists of integers, as people paste them from C, Python, NumPy or Rust.

#include "tool/Integers.h"

#include "source/Characters.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <array>
#include <cmath>

using llvm::SMLoc;
using llvm::StringRef;

namespace bfly {
namespace {

constexpr llvm::StringLiteral oneList = "give one list in each file";

SMLoc locOf(StringRef text) { return SMLoc::getFromPointer(text.begin()); }

bool isSeparator(char c) { return llvm::isSpace(c) || StringRef(",;[]{}()\"").contains(c); }

bool startsComment(StringRef text) {
  return llvm::any_of(std::array{"#", "//", "/*", "```"},
                      [&](StringRef opening) { return text.starts_with(opening); });
}

/// Splits text into words and equals signs, and drops comments and punctuation.
class Scanner {
public:
  explicit Scanner(StringRef text) : rest(text) {}

  /// Empty at the end. A comment that is never closed comes back as "/*".
  StringRef next() {
    skip();
    size_t length = rest.starts_with("/*") ? 2 : rest.starts_with("=");
    if (length == 0)
      while (length < rest.size() && !endsWord(rest.drop_front(length)))
        ++length;
    StringRef word = rest.take_front(length);
    rest = word == "/*" ? rest.take_back(0) : rest.drop_front(length);
    return word;
  }

  /// Whether it has passed a brace, which marks the list as C.
  bool inBraces = false;

private:
  static bool endsWord(StringRef text) {
    return isSeparator(text[0]) || text[0] == '=' || startsComment(text) || blankLength(text);
  }

  void skip() {
    while (!rest.empty()) {
      size_t length = isSeparator(rest[0]) ? 1 : blankLength(rest);
      if (rest.starts_with("/*")) {
        size_t close = rest.find("*/", 2);
        length = close == StringRef::npos ? 0 : close + 2;
      } else if (startsComment(rest)) {
        length = std::min(rest.find('\n'), rest.size());
      }
      if (length == 0)
        return;
      inBraces |= rest[0] == '{';
      rest = rest.drop_front(length);
    }
  }

  StringRef rest;
};

/// Passes over `static const int16_t a[256] =`, or the like, if the text opens with that.
void skipDeclaration(Scanner &scanner) {
  constexpr unsigned longestDeclaration = 32;
  Scanner ahead = scanner;
  StringRef word = ahead.next();
  if (word.empty() || !(llvm::isAlpha(word[0]) || word[0] == '_'))
    return;
  for (unsigned count = 0; count < longestDeclaration && word != "dtype"; ++count) {
    word = ahead.next();
    if (word == "=") {
      scanner = ahead;
      return;
    }
  }
}

/// Constructors and casts, which leave the numbers as they are.
bool isWrapper(StringRef word) {
  static const llvm::Regex wrappers(
      "^((np|numpy)\\.)?(array|list|tuple|vector|vec!|u?int[0-9]+(_t)?|U?INT[0-9]+_C)$");
  return word == "&" || (llvm::isAlpha(word[0]) && wrappers.match(word));
}

/// A literal of C, Python or Rust, without its suffix and the marks between its digits.
std::string bareLiteral(StringRef word) {
  for (StringRef suffix : {"i16", "u16", "i32", "u32", "i64", "u64"})
    word.consume_back(suffix);
  std::string digits = word.rtrim("uUlL").str();
  if (!llvm::isAlpha(word.front()) && !word.starts_with("_"))
    llvm::erase_if(digits, [](char c) { return c == '_' || c == '\''; });
  return digits;
}

/// NumPy and spreadsheets write 12 as 1.2e+01 or 12.0. But in much of the world, 12.000 is 12000.
std::optional<Integer> parseWholeReal(StringRef word) {
  static const llvm::Regex real("^[-+]?[0-9]+\\.(0{0,2}|0{4,}|[0-9]*[eE][-+]?[0-9]{1,2})$");
  double value = 0;
  if (!real.match(word) || word.getAsDouble(value, false) || std::abs(value) > 0x1p53 ||
      value != std::floor(value))
    return std::nullopt;
  return static_cast<int64_t>(value);
}

llvm::Error notAnInteger(StringRef word) {
  if (word == "/*")
    return errorAt(locOf(word), "this comment is never closed", "end it with '*/'");
  if (word == "=")
    return errorAt(locOf(word), "unexpected '='", oneList);
  std::string fix = fixForNumber(word);
  if (word == "..." || word == "…")
    fix = "the list was cut short where it was printed: paste all of it";
  else if (word.contains('.') && llvm::isDigit(word.back()))
    fix = "write whole numbers, with no point";
  else if (const std::string spelling = fixForBase(word); !spelling.empty())
    // Its neighbours that happen to have no letter would pass as decimal.
    fix = spelling + ", and likewise every number of the list";
  return errorAt(locOf(word), "'" + word + "' is not an integer", fix);
}

llvm::Expected<Integer> readLiteral(StringRef word, bool isC) {
  const std::string literal = bareLiteral(word);
  const std::optional<Integer> value =
      word.contains('.') ? parseWholeReal(word) : parseInteger(literal);
  const StringRef digits = StringRef(literal).ltrim("+-");
  if (!value && digits.size() > 30 && llvm::all_of(digits, llvm::isDigit))
    return errorAt(locOf(word), "this number is too large for any word");
  if (!value)
    return notAnInteger(word);
  if (isC && digits.size() > 1 && digits[0] == '0' && llvm::isDigit(digits[1]) &&
      (*value > 7 || *value < -7))
    return errorAt(locOf(word), "'" + word + "' is octal in C, and decimal elsewhere",
                   "write it in decimal, with no leading zero");
  return *value;
}

} // namespace

std::optional<Integer> parseInteger(StringRef text) {
  const bool negative = text.consume_front("-");
  if (!negative)
    text.consume_front("+");
  const unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  llvm::APInt value;
  if (text.size() > 64 || text.getAsInteger(radix, value) || value.getActiveBits() > 120)
    return std::nullopt;
  value = value.zextOrTrunc(128);
  Integer magnitude =
      Integer{value.extractBitsAsZExtValue(64, 64)} << 64 | value.extractBitsAsZExtValue(64, 0);
  return negative ? -magnitude : magnitude;
}

std::string fixForBase(StringRef text) {
  const std::string sign = text.consume_front("-") ? "-" : "";
  uint64_t value = 0;
  if ((text.starts_with("0b") || text.starts_with("0o")) && text.size() > 4 &&
      !text.getAsInteger(0, value))
    return "write it in decimal, as " + sign + std::to_string(value);
  // Bare, or as assemblers and Verilog mark it: $c3d, 0c3dh, 12'hc3d.
  static const llvm::Regex hexadecimal("^(\\$|[0-9]*'[hH])?([0-9a-fA-F]+)[hH]?$");
  llvm::SmallVector<StringRef, 3> parts;
  if (text.size() > 30 || !hexadecimal.match(text, &parts))
    return "";
  return "if it is hexadecimal, write " + sign + "0x" + parts[2].str();
}

llvm::Expected<NumberList> parseList(StringRef text, size_t limit) {
  NumberList list{{}, 0, locOf(text)};
  Scanner scanner(text);
  skipDeclaration(scanner);
  for (StringRef word = scanner.next(); !word.empty(); word = scanner.next()) {
    if (word == "dtype" && scanner.next() == "=" && !scanner.next().empty())
      continue;
    if (isWrapper(word))
      continue;
    if (list.count++ < limit) {
      if (llvm::isAlpha(word[0]) && Scanner(scanner).next() == "=")
        return errorAt(locOf(word), "'" + word + "' is not an integer", oneList);
      BFLY_TRY(Integer value, readLiteral(word, scanner.inBraces));
      list.numbers.push_back({value, word});
    }
    list.end = SMLoc::getFromPointer(word.end());
  }
  return list;
}

} // namespace bfly
