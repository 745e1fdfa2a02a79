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

Expected<std::optional<ParameterSet::Ends>> readRange(llvm::StringRef option,
                                                      const std::optional<std::string> &text) {
  if (!text)
    return std::nullopt;
  if (*text == "any")
    return ParameterSet::Ends(WordType().signedRange().lo, WordType().signedRange().hi);
  auto [lo, hi] = llvm::StringRef(*text).split("..");
  if (parseInteger(lo) && parseInteger(hi))
    return ParameterSet::Ends(*parseInteger(lo), *parseInteger(hi));
  return usageError(option + " takes a range, not '" + *text + "'",
                    "write LO..HI with two whole numbers, as in -3..3, or 'any'");
}

} // namespace

llvm::Error newCommand(const NewOptions &options) {
  if (options.ring != "negacyclic" && options.ring != "cyclic")
    return usageError("the ring '" + options.ring + "' is not supported",
                      "choose negacyclic or cyclic");
  ParameterSet set;
  set.name = options.name;
  set.kind = options.ring == "cyclic" ? RingKind::Cyclic : RingKind::Negacyclic;
  set.anyOrder = options.order == "any";
  BFLY_TRY(std::optional<Given> q, readNumber("--q", options.q));
  BFLY_TRY(std::optional<Given> n, readNumber("--n", options.n));
  set.q = *q;
  set.n = *n;
  BFLY_TRY(set.levels, readNumber("--levels", options.levels));
  BFLY_TRY(set.root, readNumber("--root", options.root));
  BFLY_TRY(set.input, readRange("--input", options.input));
  BFLY_TRY(set.secondInput, readRange("--second-input", options.secondInput));
  BFLY_TRY(set.output, readRange("--output", options.output));
  BFLY_TRY(set.nttInput, readRange("--ntt-input", options.nttInput));
  BFLY_TRY(set.nttOutput, readRange("--ntt-output", options.nttOutput));
  BFLY_TRY(std::string text, writeProgram(set));
  return writeFiles({{"-", text}}, "");
}

} // namespace bfly
