// Reads a contract from the metadata that docs/contract.md defines.

#pragma once

#include "verify/spec/Contract.h"

#include "llvm/Support/Error.h"

namespace llvm {
class MDNode;
} // namespace llvm

namespace bfly::verify {

/// Also checks that the contract means something.
llvm::Expected<Contract> readContract(const llvm::MDNode &node);

} // namespace bfly::verify
