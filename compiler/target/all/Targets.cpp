// The one place that names every architecture.

#include "target/all/Targets.h"

#include "target/Platform.h"
#include "target/aarch64/AArch64.h"
#include "target/scalar/Scalar.h"
#include "target/x86/X86.h"

#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

static constexpr llvm::StringLiteral dispatch = "dispatch";

bool isOfHost(const Target &target) {
  return llvm::Triple(target.platform->defaultTriple()).getArch() ==
         llvm::Triple(llvm::sys::getProcessTriple()).getArch();
}

const Architecture &defaultArchitecture() {
  return isOfHost(*aarch64::architecture().standard) ? aarch64::architecture()
                                                     : x86::architecture();
}

llvm::ArrayRef<const Architecture *> architectures() {
  static const Target scalar = scalar::makeTarget(*defaultTarget().platform);
  static const Architecture anyMachine{{&scalar}, &scalar, scalar::cpus()};
  static const Architecture *const all[] = {&x86::architecture(), &aarch64::architecture(),
                                            &anyMachine};
  return all;
}

const Target &defaultTarget() { return *defaultArchitecture().standard; }

const Target &targetForC() { return x86::portable(); }

std::optional<TargetChoice> findTargets(llvm::StringRef name) {
  if (name == dispatch)
    return TargetChoice{&x86::architecture(), x86::architecture().targets};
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
