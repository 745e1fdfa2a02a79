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
llvm::Expected<std::vector<verify::KernelVerdict>>
requireProofs(llvm::ArrayRef<llvm::MemoryBufferRef> files, llvm::MemoryBufferRef claims);

/// Prints each input that breaks a kernel, and the proofs if asked. Each kernel that is not proved
/// is an error.
llvm::Error printVerdicts(llvm::ArrayRef<verify::KernelVerdict> verdicts, bool withProofs);

} // namespace bfly
