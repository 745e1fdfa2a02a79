// Plain IR may be meant for AArch64. None of its intrinsics or assembly is admitted.

#include "verify/isa/aarch64/AArch64.h"

namespace bfly::verify::aarch64 {

const Isa &isa() {
  // Its layouts prefer a wider alignment for small globals, which moves nothing else.
  static const Isa row{.names = {"aarch64", "arm64"},
                       .features = {"+neon"},
                       .layoutTerms = {"i8:8:32", "i16:16:32", "n32:64", "Fn32"}};
  return row;
}

} // namespace bfly::verify::aarch64
