// `bfly new`: prints the program for a parameter set.

#include "tool/Files.h"
#include "tool/Parameters.h"
#include "tool/commands/Commands.h"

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
  set.word.bits = options.word.value_or(q->value > WordType().modulus() ? 32 : 16);
  BFLY_TRY(set.levels, readNumber("--levels", options.levels));
  BFLY_TRY(set.root, readNumber("--root", options.root));
  BFLY_TRY(set.input, readRange("--input", options.input, set.word));
  BFLY_TRY(set.secondInput, readRange("--second-input", options.secondInput, set.word));
  BFLY_TRY(set.output, readRange("--output", options.output, set.word));
  BFLY_TRY(set.nttInput, readRange("--ntt-input", options.nttInput, set.word));
  BFLY_TRY(set.nttOutput, readRange("--ntt-output", options.nttOutput, set.word));
  BFLY_TRY(std::string text, writeProgram(set));
  return writeFiles({{"-", text}}, {});
}

} // namespace bfly
