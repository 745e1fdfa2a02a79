// Looks an intrinsic up.

#include "verify/isa/Isa.h"

namespace bfly::verify {

std::optional<Op> Isa::operationOf(llvm::StringRef intrinsic) const {
  for (const auto &[name, op] : intrinsics)
    if (name == intrinsic)
      return op;
  return std::nullopt;
}

} // namespace bfly::verify
