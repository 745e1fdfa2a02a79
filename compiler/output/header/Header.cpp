// Writes each kernel's prototype under a comment with its contract.

#include "output/header/Header.h"

#include "output/Describe.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {

std::string emitHeader(const Build &build, const MachineCode *machineCode) {
  const Description description(build);
  std::string text;
  llvm::raw_string_ostream os(text);
  os << blockComment(
      description.origin() +
      (machineCode ? "The stack figures are for the object code and assembly that bfly writes."
                   : ""));
  os << formatv("\n#ifndef BFLY_{0}_H\n#define BFLY_{0}_H\n\n#include <stdint.h>\n\n",
                build.program->name)
     << "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";

  for (const Plan *plan : build.plans())
    os << blockComment(description.contract(*plan) +
                       (machineCode ? formatv("Uses at most {0} bytes of stack.",
                                              machineCode->stackUse.at(plan->kernel->symbol))
                                          .str()
                                    : ""))
       << description.prototype(*plan->kernel) << ";\n\n";

  // Indices are below n, and exponents below 3n.
  for (const Description::Table &table : description.tables) {
    os << formatv("/* {0} */\nstatic const uint16_t {1}[{2}] = {{", table.meaning, table.name,
                  table.entries.size());
    for (auto [position, entry] : llvm::enumerate(table.entries))
      os << (position % 16 == 0 ? "\n    " : " ") << entry << ",";
    os << "\n};\n\n";
  }
  os << "#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
  return text;
}

} // namespace bfly
