// The features, intrinsics and pieces of inline assembly that a kernel for x86-64 may use.

#include "verify/isa/x86/X86.h"

#include "verify/isa/x86/Processor.h"
#include "verify/isa/x86/Wipe.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

/// A jump to the next instruction.
bool doesNothing(const CallInst &call) {
  const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  return assembly && assembly->getAsmString() == "jmp 1f\n1:" &&
         assembly->getDialect() == InlineAsm::AD_ATT && assembly->getConstraintString().empty();
}

/// Whether it is `cpuid`, or `xgetbv` of register 0, as others may not exist. Each must declare
/// the registers that it uses, and a side effect, which keeps it behind the test that makes it
/// safe.
bool asksTheCpu(const CallInst &call) {
  const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  const auto *results = dyn_cast<StructType>(call.getType());
  auto isRegister = [](const Type *type) { return type->isIntegerTy(32); };
  if (!assembly || !assembly->hasSideEffects() || !results ||
      !all_of(results->elements(), isRegister) ||
      !all_of(call.getFunctionType()->params(), isRegister))
    return false;
  const StringRef text = assembly->getAsmString();
  const StringRef constraints = assembly->getConstraintString();
  if (text == "cpuid")
    return constraints == "={ax},={bx},={cx},={dx},{ax},{cx}";
  return text == "xgetbv" && constraints == "={ax},={dx},{cx}" &&
         call.getArgOperand(0) == ConstantInt::get(results->getElementType(0), 0);
}

} // namespace

const Isa &isa() {
  static const Isa row{
      .names = {"x86_64"},
      .features = {"+avx2", "+avx512f", "+avx512bw", "+avx512vl", "+fast-variable-perlane-shuffle",
                   "+fast-variable-crosslane-shuffle"},
      .layoutTerms = {"p270:32:32", "p271:32:32", "p272:64:64", "f80:128", "n8:16:32:64"},
      .intrinsics = {{"llvm.x86.sse2.pmulh.w", Op::MulHighS},
                     {"llvm.x86.avx2.pmulh.w", Op::MulHighS},
                     {"llvm.x86.avx512.pmulh.w.512", Op::MulHighS},
                     {"llvm.x86.sse2.pmulhu.w", Op::MulHighU},
                     {"llvm.x86.avx2.pmulhu.w", Op::MulHighU},
                     {"llvm.x86.avx512.pmulhu.w.512", Op::MulHighU},
                     {"llvm.x86.ssse3.pmul.hr.sw.128", Op::MulRound},
                     {"llvm.x86.avx2.pmul.hr.sw", Op::MulRound},
                     {"llvm.x86.avx512.pmul.hr.sw.512", Op::MulRound}},
      .pairProducts = {"llvm.x86.sse2.pmadd.wd", "llvm.x86.avx2.pmadd.wd",
                       "llvm.x86.avx512.pmaddw.d.512"},
      .bytePacks = {"llvm.x86.sse2.packuswb.128", "llvm.x86.avx2.packuswb",
                    "llvm.x86.avx512.packuswb.512"},
      .bytePairProducts = {"llvm.x86.ssse3.pmadd.ub.sw.128", "llvm.x86.avx2.pmadd.ub.sw",
                           "llvm.x86.avx512.pmaddubs.w.512"},
      .doesNothing = doesNothing,
      .asksTheCpu = asksTheCpu,
      .wipes = isWipe,
      .code = CodeReader{ELF::EM_X86_64, "x86_64-unknown-linux-gnu",
                         "defined(__x86_64__) && defined(__LP64__) && defined(__ELF__)", initialise,
                         makeProcessor}};
  return row;
}

} // namespace bfly::verify::x86
