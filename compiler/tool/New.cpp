#include "front/Template.h"
#include "tool/Commands.h"
#include "tool/Files.h"
#include "tool/Integers.h"

using llvm::Expected;

namespace bfly {
namespace {

Expected<std::optional<Given>> readNumber(llvm::StringRef option,
                                          const std::optional<std::string> &text) {
  if (!text)
    return std::nullopt;
  if (std::optional<Integer> value = parseInteger(*text))
    return Given{*value};
  return usageError(option + " takes a whole number of at most 120 bits, not '" + *text + "'");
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
                    "write LO..HI with two whole numbers, as in -3..3, or 'any'");
}

Expected<RingKind> findRing(llvm::StringRef name) {
  for (auto kind : {RingKind::Negacyclic, RingKind::Cyclic, RingKind::Trinomial, RingKind::Prime})
    if (toString(kind) == name)
      return kind;
  return usageError("the ring '" + name + "' is not supported",
                    "choose negacyclic, cyclic, trinomial or prime");
}

} // namespace

llvm::Error newCommand(const NewOptions &options) {
  ParameterSet set;
  set.name = options.name;
  BFLY_TRY(set.kind, findRing(options.ring));
  set.anyOrder = options.order == "any";
  BFLY_TRY(std::optional<Given> q, readNumber("--q", options.q));
  BFLY_TRY(std::optional<Given> n, readNumber("--n", options.n));
  set.q = *q;
  set.n = *n;
  const WordType word{options.word.value_or(q->value > WordType().modulus() ? 32 : 16)};
  BFLY_TRY(set.levels, readNumber("--levels", options.levels));
  BFLY_TRY(set.root, readNumber("--root", options.root));
  BFLY_TRY(set.input, readRange("--input", options.input, word));
  BFLY_TRY(set.secondInput, readRange("--second-input", options.secondInput, word));
  BFLY_TRY(set.output, readRange("--output", options.output, word));
  BFLY_TRY(set.nttInput, readRange("--ntt-input", options.nttInput, word));
  BFLY_TRY(set.nttOutput, readRange("--ntt-output", options.nttOutput, word));
  BFLY_TRY(std::string text, writeProgram(set));
  return writeFiles({{"-", text}}, "");
}

} // namespace bfly
