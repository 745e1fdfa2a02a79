// Translates a kernel's instructions into steps, and refuses any that it does not know.

#pragma once

#include "verify/Program.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly::verify {

/// The function must have passed LLVM's own verifier. Each of its arguments holds n words.
llvm::Expected<Program> importKernel(const llvm::Function &kernel, size_t inputs, unsigned n);

/// An instruction as a short quotation.
std::string quote(const llvm::Instruction &instruction);

} // namespace bfly::verify
