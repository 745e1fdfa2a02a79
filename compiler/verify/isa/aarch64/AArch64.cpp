// The features, intrinsics and inline assembly that a kernel for AArch64 may use.

#include "verify/isa/aarch64/AArch64.h"

#include "verify/isa/aarch64/Processor.h"
#include "verify/isa/aarch64/Wipe.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bfly::verify::aarch64 {

const Isa &isa() {
  static const Isa row{
      .names = {"aarch64", "arm64"},
      .features = {"+neon", "+reserve-x18"},
      // Its layouts prefer a wider alignment for small globals, which moves nothing else.
      .layoutTerms = {"i8:8:32", "i16:16:32", "n32:64", "Fn32"},
      .intrinsics = {{"llvm.aarch64.neon.sqdmulh", Op::MulDoubleSat},
                     {"llvm.aarch64.neon.sqrdmulh", Op::MulRoundSat}},
      .roundingShifts = {"llvm.aarch64.neon.srshl"},
      .wipes = isWipe,
      .code = CodeReader{llvm::ELF::EM_AARCH64, "aarch64-unknown-linux-gnu",
                         "defined(__AARCH64EL__) && defined(__LP64__) && defined(__ELF__)",
                         initialise, makeProcessor}};
  return row;
}

} // namespace bfly::verify::aarch64
