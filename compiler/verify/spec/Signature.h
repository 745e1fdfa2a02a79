// How a function is called: its C arguments, and what the caller promises of the arrays.

#pragma once

#include "verify/spec/Contract.h"

#include "llvm/ADT/StringRef.h"

namespace bfly::verify {

struct Parameter {
  enum Kind {
    Output,
    Input,
    /// One array that holds an input, and then the output.
    InPlace,
    /// The address of a symbol.
    Table,
    Integer,
  };
  Kind kind = Output;
  unsigned input = 0;
  std::string symbol{};
  int64_t value = 0;

  bool operator==(const Parameter &) const = default;
};

struct Signature {
  std::vector<Parameter> parameters;
  /// Of each array, in bytes.
  uint64_t alignment = 1;

  bool operator==(const Signature &) const = default;
};

/// The output and then the inputs, each aligned as its words are.
Signature plainSignature(const Contract &contract);

/// Each item is `out`, the name of an input, `out = NAME`, `&SYMBOL` or an integer. Fails unless
/// the output and each input are passed once. An alignment of 0 stands for that of a word.
llvm::Expected<Signature> readSignature(llvm::ArrayRef<llvm::StringRef> items, int64_t alignment,
                                        const Contract &contract);

/// Such as "(out = a, &zetas) aligned 32".
std::string describe(const Signature &signature, const Contract &contract);

} // namespace bfly::verify
