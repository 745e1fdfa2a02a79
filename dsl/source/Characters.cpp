// The characters that look like ASCII ones, and what to type in their place.

#include "source/Characters.h"

#include "llvm/Support/ConvertUTF.h"

using llvm::StringRef;

namespace bfly {
namespace {

struct Lookalike {
  /// Any one of these.
  llvm::StringLiteral characters;
  llvm::StringLiteral fix;
};

constexpr llvm::StringLiteral powerFix = "write a power with '^', as in x^256";

constexpr Lookalike lookalikes[] = {
    {"−–—‐‑‒﹣－", "write the ASCII minus sign '-'"},
    {"⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁻ˆ", powerFix},
    {"₀₁₂₃₄₅₆₇₈₉", "write a plain digit"},
    {"×·⋅∗•∙", "write a product with '*'"},
    {"÷∕⁄", "write a quotient with '/'"},
    {"→⟶↦", "write '->'"},
    {"≤⩽", "write '<='"},
    {"≥⩾", "write '>='"},
    {"≠", "write '!='"},
    {"…‥", "write a range with two points, as in 0..q-1"},
    {"±", "write a range with both its ends, as in -3..3"},
    {"ℤ", "write a plain Z, as in Z(q)[x] / (x^n + 1)"},
    {"⟨⟩〈〉（）", "write round brackets"},
    {"⌊⌋⌈⌉", "write floor(a / b), ceil(a / b) or round(a / b)"},
    {"；", "write the ASCII semicolon ';'"},
    {"，、", "write the ASCII comma ','"},
};

/// Empty unless the text opens with valid UTF-8 outside ASCII.
StringRef firstWideCharacter(StringRef text) {
  if (text.empty() || text.bytes_begin()[0] < 0x80 ||
      !llvm::isLegalUTF8Sequence(text.bytes_begin(), text.bytes_end()))
    return "";
  return text.take_front(llvm::getNumBytesForUTF8(text.bytes_begin()[0]));
}

} // namespace

size_t blankLength(StringRef text) {
  // No-break, typographic and zero-width spaces, and the byte order mark of a joined file.
  constexpr llvm::StringLiteral blanks =
      "\u00A0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u200B\u202F\u2060\u3000\uFEFF";
  const StringRef character = firstWideCharacter(text);
  return !character.empty() && blanks.contains(character) ? character.size() : 0;
}

std::string fixForPasted(StringRef text) {
  const StringRef character =
      firstWideCharacter(text.drop_until([](char byte) { return byte & 0x80; }));
  for (const Lookalike &lookalike : lookalikes)
    if (!character.empty() && lookalike.characters.contains(character))
      return lookalike.fix.str();
  return "";
}

std::string fixForNumber(StringRef text) {
  const std::string fix = fixForPasted(text);
  return fix == powerFix || text.contains('^') || text.contains("**")
             ? "write the power out as a number"
             : fix;
}

} // namespace bfly
