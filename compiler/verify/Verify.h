// The verifier's entry point: proves LLVM IR against the contracts that it carries.

#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace llvm {
class MDNode;
} // namespace llvm

namespace bfly::verify {

enum class Verdict {
  Proved,
  /// A real input, or a fault on every input, breaks the contract.
  Refuted,
  /// No proof was found. The code may or may not be right.
  NotProved,
};

struct KernelVerdict {
  std::string symbol;
  Verdict verdict = Verdict::NotProved;
  /// The contract in words, as indented lines that each end in a newline.
  std::string contract;
  /// One line: how the proof was made and its error bound, or what stands in its way.
  std::string detail;
};

/// Fails, and says by how much, if no kernel with this contract could be proved for its size.
llvm::Error checkLimits(const llvm::MDNode &node);

/// Judges every exported kernel of a module in textual IR. Fails if the text is not valid IR, has
/// no kernel, or holds code without a well-formed contract.
llvm::Expected<std::vector<KernelVerdict>> verifyModule(llvm::MemoryBufferRef text);

} // namespace bfly::verify
