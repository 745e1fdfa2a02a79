// Machine code that bfly did not just write: reading its files, and holding it to a program.

#pragma once

#include "tool/Pipeline.h"
#include "verify/judge/Verdict.h"

namespace bfly {

llvm::Expected<std::vector<llvm::MemoryBufferRef>> readCodeFiles(Session &session,
                                                                 llvm::ArrayRef<std::string> paths);

/// What the program claims of the function of each wanted kernel, as the verifier reads it. The
/// code is held to a target only if the options name one.
llvm::Expected<std::string> claimsOf(Pipeline &pipeline, bool wipes);

/// Fails unless the files' functions keep all the claims.
llvm::Error requireProofs(llvm::ArrayRef<llvm::MemoryBufferRef> files,
                          llvm::MemoryBufferRef claims);

/// Says that a kernel is not proved and why, with the input that breaks it if there is one.
llvm::Error failureOf(const verify::KernelVerdict &verdict);

} // namespace bfly
