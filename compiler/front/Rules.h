// What makes a parameter set valid. Programs and the options of `bfly new` obey the same rules.

#pragma once

#include "ir/Program.h"

namespace bfly {

/// A number, and where the user gave it.
struct Given {
  Integer value = 0;
  llvm::SMLoc loc = {};
};

/// Every modulus is below this.
constexpr int64_t modulusLimit(WordType word) { return std::min(word.modulus(), int64_t{1} << 30); }

llvm::Expected<Ring> makeRing(RingKind kind, Given q, Given n, WordType word);

/// Without `levels`, splits as far as it can. Without `root`, takes the least.
llvm::Expected<Basis> makeBasis(const Ring &ring, std::optional<Given> levels,
                                std::optional<Given> root);

llvm::Expected<Interval> makeRange(Integer lo, Integer hi, WordType word, llvm::SMLoc loc);

/// An output range must hold a representative of every residue.
llvm::Error checkOutputRange(Interval range, const Ring &ring, llvm::SMLoc loc);

/// Names reach headers that are read as C and as C++.
llvm::Error checkIdentifier(llvm::StringRef name, llvm::SMLoc loc);

} // namespace bfly
