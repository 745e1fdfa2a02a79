// Turns options such as --q and --ring into numbers and kinds, or into usage errors.

#include "tool/Parameters.h"

#include "source/Characters.h"
#include "tool/Integers.h"
#include "tool/Session.h"

using llvm::Expected;

namespace bfly {
namespace {

std::string fixFor(llvm::StringRef text, const std::string &otherwise) {
  const std::string fix = fixForNumber(text);
  return fix.empty() ? otherwise : fix;
}

} // namespace

Expected<std::optional<Given>> readNumber(llvm::StringRef option,
                                          const std::optional<std::string> &text) {
  if (!text)
    return std::nullopt;
  if (std::optional<Integer> value = parseInteger(*text))
    return Given{*value};
  return usageError(option + " takes a whole number of at most 120 bits, not '" + *text + "'",
                    fixFor(*text, fixForBase(*text)));
}

Expected<std::optional<ParameterSet::Ends>>
readRange(llvm::StringRef option, const std::optional<std::string> &text, WordType word) {
  if (!text)
    return std::nullopt;
  if (*text == "any")
    return ParameterSet::Ends(word.signedRange().lo, word.signedRange().hi);
  auto [lo, hi] = llvm::StringRef(*text).split("..");
  if (parseInteger(lo) && parseInteger(hi))
    return ParameterSet::Ends(*parseInteger(lo), *parseInteger(hi));
  return usageError(option + " takes a range, not '" + *text + "'",
                    fixFor(*text, "write LO..HI with two whole numbers, as in -3..3, or 'any'"));
}

Expected<RingKind> findRing(llvm::StringRef name) {
  for (auto kind : {RingKind::Negacyclic, RingKind::Cyclic, RingKind::Trinomial, RingKind::Prime})
    if (toString(kind) == name)
      return kind;
  return usageError("the ring '" + name + "' is not supported",
                    "choose negacyclic, cyclic, trinomial or prime");
}

} // namespace bfly
