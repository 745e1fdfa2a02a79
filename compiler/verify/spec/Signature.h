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
  unsigned output = 0;

  bool operator==(const Parameter &) const = default;
};

struct Signature {
  std::vector<Parameter> parameters;
  /// Of each array of words, in bytes.
  uint64_t alignment = 1;

  /// A packed array is aligned only if the caller promises more than words need.
  uint64_t alignmentOf(const Argument &array) const {
    return array.packed && alignment <= array.width.bytes() ? 1 : alignment;
  }
  bool operator==(const Signature &) const = default;
};

/// The outputs and then the inputs, each aligned as its words are.
Signature plainSignature(const Contract &contract);

/// Each item is `out`, the name of an input, `out = NAME`, `&SYMBOL` or an integer. Several
/// outputs go by their names, and not by `out`. Fails unless each array is passed once. An
/// alignment of 0 stands for that of a word.
llvm::Expected<Signature> readSignature(llvm::ArrayRef<llvm::StringRef> items, int64_t alignment,
                                        const Contract &contract);

/// Such as "(out = a, &zetas) aligned 32".
std::string describe(const Signature &signature, const Contract &contract);

} // namespace bfly::verify
