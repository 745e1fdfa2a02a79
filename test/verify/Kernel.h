// Builds small kernels as text, and asks the verifier about them.

#pragma once

#include "verify/Verify.h"

#include <gtest/gtest.h>

#include <string>

namespace bfly::verify::test {

/// A kernel on two words of a cyclic ring. For odd q its basis splits fully, so that sums and
/// products act word by word.
struct Kernel {
  int q = 3329;
  /// Ranges, as "LO HI". With no range for b, the kernel has one input.
  std::string a = "0 3328";
  std::string b{};
  std::string out = "0 3328";
  int outputScale = 1;
  std::string function = R"(!"a")";
  /// Makes %r from %x and %y, which are <8 x i16> with the inputs in their first two lanes. It
  /// is IR with some shorthand: `V` is that type, `#5` is a splat, and `%t = mulhi %x, #5` calls
  /// an intrinsic.
  std::string body = "%r = add V %x, #0";
  /// With 32, `V` is <8 x i32>.
  int bits = 16;
  /// Whether high products are spelt by widening. They always are for 32 bits.
  bool widens = false;
  /// If not empty, the body also makes this vector, and the kernel returns whether it holds a 0.
  std::string tested{};

  std::string text() const;
};

inline const std::string sum = R"(!{!"+", !"a", !"b"})";
inline const std::string difference = R"(!{!"-", !"a", !"b"})";
inline const std::string product = R"(!{!"*", !"a", !"b"})";

/// A range, as "LO HI".
std::string span(int64_t lo, int64_t hi);

/// The inverse of an odd number mod 2^bits.
uint64_t inverseMod(uint64_t odd, int bits);

/// IR with the shorthand of a kernel's body written out.
std::string expand(std::string body, int bits = 16, bool widens = false);

/// What `bfly` prints, given the rest of a shell command and its standard input.
std::string runBfly(const std::string &rest, const std::string &input = "");

/// The text with its first `from` changed to `to`. Fails the test if there is none.
std::string replaced(std::string text, const std::string &from, const std::string &to);

/// The first verdict that is not a proof, or else the last. Fails the test on an error.
KernelVerdict verdictOf(const std::string &text);

/// The message of the error that the text must give.
std::string errorOf(const std::string &text);

testing::AssertionResult failsWith(const std::string &text, const std::string &words);
testing::AssertionResult isProved(const std::string &text);
/// Whether the text gets that verdict, with a detail that has those words.
testing::AssertionResult is(Verdict verdict, const std::string &text, const std::string &words);
/// Whether it is refuted or not proved.
testing::AssertionResult isRejected(const std::string &text, const std::string &words = "");

/// The kernel must be proved with that output range, and with neither end moved in.
void expectExactRange(Kernel kernel, int64_t lo, int64_t hi);

} // namespace bfly::verify::test
