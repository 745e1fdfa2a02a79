#include "harness/Leaks.h"

namespace harness {

bool divides(const std::string &file) {
  for (const Command &row : tableOf({"objdump", "--disassemble", "--no-show-raw-insn", file}))
    if (row.size() > 1 && row[0].ends_with(':') && row[1].find("div") != std::string::npos)
      return true;
  return false;
}

/// Valgrind 3.19 cannot decode the short form of vmovq between registers, which is c5 79 d6. A copy
/// of the library gets vmovdqa there, whose result depends on all that vmovq's does.
static std::string copyForValgrind(const std::string &library, const std::string &copy) {
  std::string bytes = readFile(library);
  for (const Command &row : tableOf({"objdump", "--disassemble", library}))
    if (row.size() == 7 && row[1] + row[2] + row[3] == "c579d6" && row[4] >= "c0") {
      // The linker gives code the same offset in the file as in memory.
      char &opcode = bytes.at(std::stoul(row[0], nullptr, 16) + 2);
      if (opcode == '\xd6')
        opcode = '\x7f';
    }
  writeFile(copy, bytes);
  return copy;
}

Outcome runOnSecrets(Command libraries, const Command &symbols) {
  Scratch folder;
  for (size_t i = 0; i < libraries.size(); ++i)
    libraries[i] = copyForValgrind(libraries[i], folder / std::to_string(i));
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
