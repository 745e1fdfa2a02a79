// Looks an intrinsic up, and checks what every wipe needs.

#include "verify/isa/Isa.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace bfly::verify {

std::optional<Op> Isa::operationOf(llvm::StringRef intrinsic) const {
  for (const auto &[name, op] : intrinsics)
    if (name == intrinsic)
      return op;
  return std::nullopt;
}

bool mayWipe(const llvm::CallInst &call, llvm::Triple::ArchType architecture) {
  // Twice the frames of the largest kernel and of its largest phase.
  constexpr uint64_t maxWipedBytes = 1 << 26;
  const auto *bytes = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  return call.getFunction()->hasFnAttribute(llvm::Attribute::NoRedZone) &&
         llvm::Triple(call.getModule()->getTargetTriple()).getArch() == architecture && bytes &&
         bytes->getZExtValue() <= maxWipedBytes;
}

} // namespace bfly::verify
