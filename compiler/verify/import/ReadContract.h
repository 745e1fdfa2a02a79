// Reads a contract from the metadata that docs/contract.md defines.

#pragma once

#include "verify/spec/Signature.h"

#include "llvm/Support/Error.h"

namespace llvm {
class MDNode;
} // namespace llvm

namespace bfly::verify {

/// Also checks that the contract means something.
llvm::Expected<Contract> readContract(const llvm::MDNode &node);
/// With no node, it is the plain one.
llvm::Expected<Signature> readCall(const llvm::MDNode *node, const Contract &contract);

/// The most that n times the number of arrays may come to, over all contracts.
constexpr uint64_t maxOrderWords = 1 << 25;
inline uint64_t orderWords(const Contract &contract) {
  return contract.ring.n * contract.arrayCount();
}

} // namespace bfly::verify
