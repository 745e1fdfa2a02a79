// What the verifier says of one kernel.

#pragma once

#include <string>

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

} // namespace bfly::verify
