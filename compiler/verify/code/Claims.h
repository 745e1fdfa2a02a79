// Reads what is claimed of some functions, from the text that docs/contract.md defines.

#pragma once

#include "verify/spec/Signature.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class LLVMContext;
class MDNode;
} // namespace llvm

namespace bfly::verify {

struct Claim {
  std::string symbol;
  Contract contract;
  /// Equal contracts that are read in one context have one node.
  const llvm::MDNode *identity = nullptr;
  Signature signature;
  /// The most bytes of stack that a call may touch.
  std::optional<int64_t> stackBytes{};
  /// The extensions that it may use, as a list of LLVM's target features.
  std::optional<std::string> features{};
  bool wipes = false;
};

/// Fails once the contracts have more words in their orders than `room`, which it lowers.
llvm::Expected<std::vector<Claim>> readClaims(llvm::MemoryBufferRef text,
                                              llvm::LLVMContext &context, uint64_t &room);

} // namespace bfly::verify
