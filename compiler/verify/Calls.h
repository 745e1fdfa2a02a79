// Reads a kernel that is made of phases: buffers on the stack, and calls of other kernels on them.

#pragma once

#include "verify/Contract.h"
#include "verify/Program.h"

#include "llvm/ADT/MapVector.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly::verify {

using Contracts = llvm::MapVector<const llvm::Function *, Contract>;

struct Call {
  const llvm::Function *callee = nullptr;
  const Contract *contract = nullptr;
  /// The buffer of the output, then that of each input.
  std::vector<unsigned> buffers;
};

struct Calls {
  /// The output, then the inputs in order, then the stack.
  std::vector<Region> buffers;
  std::vector<Call> calls;
};

/// Refuses any other instruction, and any argument that is not a whole buffer.
llvm::Expected<Calls> importCalls(const llvm::Function &kernel, const Contracts &contracts);

} // namespace bfly::verify
