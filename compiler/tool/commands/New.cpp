#include "tool/Commands.h"
#include "tool/Files.h"
#include "tool/Parameters.h"

namespace bfly {

llvm::Error newCommand(Session &, const NewOptions &options) {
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
  set.word = word;
  BFLY_TRY(set.input, readRange("--input", options.input, word));
  BFLY_TRY(set.secondInput, readRange("--second-input", options.secondInput, word));
  BFLY_TRY(set.output, readRange("--output", options.output, word));
  BFLY_TRY(set.nttInput, readRange("--ntt-input", options.nttInput, word));
  BFLY_TRY(set.nttOutput, readRange("--ntt-output", options.nttOutput, word));
  BFLY_TRY(std::string text, writeProgram(set));
  return writeFiles({{"-", text}}, {});
}

} // namespace bfly
