// Finds the contract of a function from one polynomial to another.

#pragma once

#include "verify/spec/Signature.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace bfly::verify {

struct Question {
  std::string symbol;
  Ring ring;
  Field field;
  Width width;
  Range input;
  /// As `readSignature` takes them. The input has whatever name they give it.
  std::vector<std::string> call;
};

/// It is for the caller to have this proved.
struct Inspection {
  /// Where the output has no proved range, it may be any word.
  Contract contract;
  /// With the least alignment that will do.
  Signature signature;
  /// The outputs that real inputs were found for, and the widest input that is proved to overflow
  /// nothing. None if the output has no proved range.
  std::optional<Range> reached;
  std::optional<Range> widestInput;
};

/// The contract that a question starts from, or why the call is not valid.
llvm::Expected<Inspection> pose(const Question &question);

llvm::Expected<Inspection> inspect(llvm::ArrayRef<llvm::MemoryBufferRef> files,
                                   const Question &question);

} // namespace bfly::verify
