// The one place in the verifier that names every instruction set.

#include "verify/import/Isas.h"

#include "verify/isa/aarch64/AArch64.h"
#include "verify/isa/x86/X86.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace bfly::verify {

ArrayRef<const Isa *> isas() {
  static const Isa *const all[] = {&x86::isa(), &aarch64::isa()};
  return all;
}

bool someIsaLists(std::vector<StringRef> Isa::*list, StringRef word) {
  return any_of(isas(), [&](const Isa *isa) { return is_contained(isa->*list, word); });
}

bool someIsaSays(bool (*Isa::*test)(const CallInst &), const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && any_of(isas(), [&](const Isa *isa) { return isa->*test && (isa->*test)(*call); });
}

} // namespace bfly::verify
