// Reserves the names that the program chose, and declares its kernels.

#include "output/c/Interface.h"

#include "output/Describe.h"

namespace bfly {

CNames namesOf(const Build &build) {
  CNames names;
  for (const Plan *plan : build.plans()) {
    names.reserve(plan->kernel->symbol);
    for (const std::string &name : Description::parameterNames(*plan->kernel))
      names.reserve(name);
  }
  return names;
}

static std::string forGnuC(const std::string &pragma) {
  return "#if defined(__GNUC__)\n#pragma GCC " + pragma + "\n#endif\n";
}

std::string prototypesOf(const Build &build) {
  const Description description(build);
  std::string text;
  for (const Plan *plan : build.plans())
    text += description.prototype(*plan->kernel) + ";\n";
  return build.hidden ? forGnuC("visibility push(hidden)") + text + forGnuC("visibility pop")
                      : text;
}

} // namespace bfly
