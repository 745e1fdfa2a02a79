// What a report says was proved, and of which code.

#pragma once

#include "ir/Program.h"

#include <map>

namespace bfly {

/// A label and what follows it, as in "sha256" and a hash.
using Entries = std::vector<std::pair<std::string, std::string>>;

struct Verdict {
  /// Why nothing is proved. Empty if every kernel is.
  std::string objection;
  /// The code, its hash, and the commands that repeat the proof.
  Entries evidence = {};
  /// How each kernel is proved, in the verifier's words.
  std::map<const Kernel *, std::string> proofs = {};

  /// "Proved" or "Not proved".
  llvm::StringRef headline() const { return objection.empty() ? "Proved" : "Not proved"; }
  /// The sentence that follows that.
  std::string claim() const;
};

/// What a kernel takes and gives, and how that is proved.
Entries describeContract(const Kernel &kernel, const Ring &ring, const Verdict &verdict);

} // namespace bfly
