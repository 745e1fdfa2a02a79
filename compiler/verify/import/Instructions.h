// Translates a kernel's instructions into steps, and refuses any that it does not know.

#pragma once

#include "verify/machine/Program.h"
#include "verify/spec/Contract.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly::verify {

/// The function must have passed LLVM's own verifier.
llvm::Expected<Program> importKernel(const llvm::Function &kernel, const Contract &contract);

} // namespace bfly::verify
