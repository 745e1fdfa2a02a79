// The verifier's entry point: proves LLVM IR against the contracts that it carries.

#pragma once

#include "verify/judge/Verdict.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace llvm {
class MDNode;
} // namespace llvm

namespace bfly::verify {

/// Fails, and says by how much, if no kernel with this contract could be proved for its size.
llvm::Error checkLimits(const llvm::MDNode &node);

/// Judges every exported kernel of a module in textual IR. Fails if the text is not valid IR, has
/// no kernel, or holds code without a well-formed contract.
llvm::Expected<std::vector<KernelVerdict>> verifyModule(llvm::MemoryBufferRef text);

} // namespace bfly::verify
