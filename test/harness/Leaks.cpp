#include "harness/Leaks.h"

namespace harness {

bool divides(const std::string &file) {
  for (const Command &row : tableOf({"objdump", "--disassemble", "--no-show-raw-insn", file}))
    if (row.size() > 1 && row[0].ends_with(':') && row[1].find("div") != std::string::npos)
      return true;
  return false;
}

Outcome runOnSecrets(const Command &libraries, const Command &symbols) {
  return run(Command{"valgrind", "--quiet", "--error-exitcode=" + std::to_string(Leaks),
                     BFLY_SECRET_CALLER} +
             libraries + Command{"--"} + symbols);
}

std::string findLeak(const Command &libraries, const std::vector<Contract> &contracts) {
  for (const std::string &library : libraries)
    if (divides(library))
      return library + " has a division";
  Command symbols;
  for (const Contract &contract : contracts)
    symbols.push_back(contract.symbol);
  Outcome outcome = runOnSecrets(libraries, symbols);
  return outcome.status == 0 ? "" : "valgrind says: " + outcome.err;
}

} // namespace harness
