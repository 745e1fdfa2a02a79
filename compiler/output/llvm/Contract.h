// Writes a kernel's contract into the IR, in the format of docs/contract.md.

#pragma once

#include "ir/Program.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly {

/// `orders` has one for the output, and one for each argument.
void attachContract(llvm::Function &function, const Program &program, const Kernel &kernel,
                    llvm::ArrayRef<Order> orders);

/// Fails if the kernel's contract is beyond the verifier's limits, whatever its code will be.
llvm::Error checkProvable(const Program &program, const Kernel &kernel);

} // namespace bfly
