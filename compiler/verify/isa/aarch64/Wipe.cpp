// Writes the text of a wipe, and recognises a call of exactly that text.

#include "verify/isa/aarch64/Wipe.h"

#include "verify/isa/Isa.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify::aarch64 {

InlineAsm *wipeAssembly(LLVMContext &context) {
  std::vector<std::string> lines, clobbered{"cc", "memory"};
  // A function restores the low halves of v8 to v15 if it uses them, which clears the high halves.
  for (unsigned number = 0; number < 32; number = number == 7 ? 16 : number + 1) {
    lines.push_back(formatv("movi v{0}.2d, 0", number));
    clobbered.push_back(formatv("v{0}", number));
  }
  // The stack pointer goes down with the stores, so that they pass no guard page.
  lines.insert(lines.end(), {"mov x0, sp", "sub x1, x0, $0", "1:", "stp q0, q0, [sp, -32]!",
                             "cmp sp, x1", "b.hi 1b", "mov sp, x0"});
  // x18 belongs to the system, and a function restores the rest.
  for (unsigned number = 0; number < 18; ++number) {
    lines.push_back(formatv("mov x{0}, xzr", number));
    clobbered.push_back(formatv("x{0}", number));
  }
  auto *type = FunctionType::get(Type::getVoidTy(context), Type::getInt64Ty(context), false);
  return InlineAsm::get(type, join(lines, "\n"), "r,~{" + join(clobbered, "},~{") + "}",
                        /*hasSideEffects=*/true);
}

bool isWipe(const CallInst &call) {
  return call.isInlineAsm() && call.getCalledOperand() == wipeAssembly(call.getContext()) &&
         mayWipe(call, Triple::aarch64);
}

} // namespace bfly::verify::aarch64
