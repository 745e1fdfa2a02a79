// What the verifier says of one kernel.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bfly::verify {

enum class Verdict {
  Proved,
  /// A real input, or a fault on every input, breaks the contract.
  Refuted,
  /// No proof was found. The code may or may not be right.
  NotProved,
  /// No proof was tried, since it is beyond a limit on time or memory.
  TooLarge,
};

/// Every word of each argument.
using Inputs = std::vector<std::vector<int64_t>>;

struct KernelVerdict {
  std::string symbol;
  Verdict verdict = Verdict::NotProved;
  /// The contract in words, as indented lines that each end in a newline.
  std::string contract;
  /// One line: how the proof was made and its error bound, or what stands in its way.
  std::string detail;
  /// For machine code that is proved, one line on what else holds of it.
  std::string conduct{};
  /// For machine code that an input refutes, a line such as "  a = 1 2 3" for each argument.
  std::string counterexample{};
};

} // namespace bfly::verify
