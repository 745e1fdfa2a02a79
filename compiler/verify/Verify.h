// The verifier's entry point: proves LLVM IR or machine code against contracts.

#pragma once

#include "verify/judge/Verdict.h"
#include "verify/routine/Cone.h"

#include "llvm/ADT/ArrayRef.h"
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

// Calls that share a `memory` prove each routine only once.

/// Judges every exported kernel of a module in textual IR. Fails if the text is not valid IR, has
/// no kernel, or holds code without a well-formed contract.
llvm::Expected<std::vector<KernelVerdict>> verifyModule(llvm::MemoryBufferRef text,
                                                        Summarisers *memory = nullptr);

/// Judges machine code: ELF objects, archives and assembly, as if linked. It judges the functions
/// that the claims name or, with none, every exported one by the claims that the files carry.
llvm::Expected<std::vector<KernelVerdict>>
verifyCode(llvm::ArrayRef<llvm::MemoryBufferRef> files,
           std::optional<llvm::MemoryBufferRef> claims = std::nullopt,
           Summarisers *memory = nullptr);

} // namespace bfly::verify
