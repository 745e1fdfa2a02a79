// The one place that names every architecture.

#include "target/all/Targets.h"

#include "target/aarch64/AArch64.h"
#include "target/x86/X86.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

static constexpr llvm::StringLiteral dispatch = "dispatch";

llvm::ArrayRef<const Architecture *> architectures() {
  static const Architecture *const all[] = {&x86::architecture(), &aarch64::architecture()};
  return all;
}

const Target &defaultTarget() { return *architectures().front()->standard; }

const Target &targetForC() { return *architectures().front()->targets.back(); }

std::optional<TargetChoice> findTargets(llvm::StringRef name) {
  if (name == dispatch)
    return TargetChoice{architectures().front(), architectures().front()->targets};
  for (const Architecture *architecture : architectures())
    for (const Target *const &target : architecture->targets)
      if (target->name == name)
        return TargetChoice{architecture, target};
  return std::nullopt;
}

std::vector<llvm::StringRef> targetNames() {
  std::vector<llvm::StringRef> names{defaultTarget().name};
  for (const Architecture *architecture : architectures())
    for (const Target *target : architecture->targets)
      if (target != &defaultTarget())
        names.push_back(target->name);
  names.push_back(dispatch);
  return names;
}

const Cpu *findCpu(const Architecture &architecture, llvm::StringRef name) {
  for (const Cpu &cpu : architecture.cpus)
    if (cpu.name == name || llvm::is_contained(cpu.aliases, name))
      return &cpu;
  return nullptr;
}

} // namespace bfly
