#include "tool/Integers.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {

std::optional<Integer> parseInteger(llvm::StringRef text) {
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

llvm::Expected<std::vector<int64_t>> parseWords(llvm::StringRef text, const Argument &argument,
                                                size_t count) {
  constexpr llvm::StringLiteral separators = " \t\r\n,;[]{}()";
  const Interval range = argument.type.range;
  std::vector<int64_t> words;
  llvm::SMLoc end = llvm::SMLoc::getFromPointer(text.rtrim().end()), surplus;
  for (text = text.ltrim(separators); !text.empty(); text = text.ltrim(separators)) {
    llvm::StringRef token = text.take_front(text.find_first_of(separators));
    text = text.drop_front(token.size());
    llvm::SMLoc loc = llvm::SMLoc::getFromPointer(token.begin());
    std::optional<Integer> value = parseInteger(token);
    if (!value)
      return errorAt(loc, "'" + token + "' is not an integer",
                     token.starts_with("−") ? "write the ASCII minus sign '-'" : "");
    if (words.size() == count)
      surplus = loc;
    if (words.size() < count && (*value < range.lo || *value > range.hi))
      return errorAt(loc, llvm::formatv("{0}[{1}] = {2} is outside its range {3}", argument.name,
                                        words.size(), token, toString(range)));
    words.push_back(static_cast<int64_t>(*value));
  }
  if (words.size() != count)
    return errorAt(surplus.isValid() ? surplus : end,
                   llvm::formatv("'{0}' takes {1} integers, but there are {2}", argument.name,
                                 count, words.size()));
  return words;
}

} // namespace bfly
