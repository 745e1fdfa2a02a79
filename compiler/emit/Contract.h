// Writes a kernel's contract into the IR, in the format of docs/contract.md.

#pragma once

#include "ir/Placement.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly {

void attachContract(llvm::Function &function, const Program &program, const PlacedKernel &placed);

} // namespace bfly
