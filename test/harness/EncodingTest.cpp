// Compression and decompression in object code, against FIPS 203's formulas, on every value.

#include "bfly/cpu.h"
#include "harness/Samples.h"
#include "harness/Testing.h"

#include <bit>

namespace harness {
namespace {

using std::to_string;

constexpr int Length = 64;

/// The nearest integer to a / b. Halves round up.
int64_t rounded(int64_t a, int64_t b) { return a / b + (2 * (a % b) >= b); }

/// Three kernels for each D. They are in the order that `expectExact` takes them.
std::string programFor(int q, int bits, const std::vector<int> &widths) {
  std::string text = "word " + to_string(bits) + ";\nring R = Z(" + to_string(q) + ")[x] / (x^" +
                     to_string(Length) + " + 1);\n";
  for (const int width : widths) {
    const std::string d = to_string(width);
    for (const char *part : {"type P",
                             d.c_str(),
                             " = R compressed ",
                             d.c_str(),
                             " packed ",
                             d.c_str(),
                             ";\n",
                             "kernel down",
                             d.c_str(),
                             "(a: R in 0..q - 1) -> P",
                             d.c_str(),
                             " = a;\n",
                             "kernel wide",
                             d.c_str(),
                             "(a: R in -32768..32767) -> R compressed ",
                             d.c_str(),
                             " = a;\n",
                             "kernel up",
                             d.c_str(),
                             "(a: P",
                             d.c_str(),
                             ") -> R in 0..q - 1 = a;\n"})
      text += part;
  }
  return text;
}

template <typename Formula> void expectOnEveryValue(const Kernel &kernel, Formula formula) {
  const Range range = kernel.contract.inputs[0].range;
  for (int64_t first = range.lo; first <= range.hi; first += Length) {
    Values words, expected;
    for (int64_t word = first; word < first + Length; ++word) {
      words.push_back(std::min(word, range.hi));
      expected.push_back(formula(words.back()));
    }
    ASSERT_EQ(kernel({words}).words, expected) << kernel.contract.kernel << " from " << first;
  }
}

void expectExact(const std::string &target, int q, int bits, const std::vector<int> &widths) {
  SCOPED_TRACE("q = " + to_string(q));
  const Program program(programFor(q, bits, widths), {"--target", target});
  program.compile({"kernels.o"});
  const Library library(program.file("kernels.o"));
  auto contract = program.contracts().begin();
  for (const int width : widths) {
    const int64_t steps = int64_t{1} << width;
    auto compress = [&](int64_t v) { return rounded(steps * oracle::residue(v, q), q) % steps; };
    expectOnEveryValue(library.kernel(*contract++), compress);
    expectOnEveryValue(library.kernel(*contract++), compress);
    expectOnEveryValue(library.kernel(*contract++),
                       [&](int64_t y) { return rounded(q * y, steps) % q; });
  }
}

class Encodings : public testing::TestWithParam<std::string> {
  void SetUp() override {
    if (GetParam() == "avx512" && !(bfly_cpu_features() & BFLY_CPU_AVX512))
      GTEST_SKIP() << "this CPU lacks AVX-512";
  }
};

TEST_P(Encodings, OfMlKemAreExact) {
  expectExact(GetParam(), 3329, 16, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
}

TEST_P(Encodings, OfOtherModuliAreExact) {
  Random random(203);
  for (int sample = 0; sample < 12; ++sample) {
    const int bits = sample % 4 == 3 ? 32 : 16;
    const int start = random.between(3, 1 << random.between(4, bits == 16 ? 16 : 18));
    const int q = sample == 0 ? 8192 : nearestPrime(start, 1, 2, bits);
    const int most = std::min<int>(std::bit_width(unsigned(q)), bits);
    expectExact(GetParam(), q, bits, {int(random.between(1, most - 1)), most});
  }
}

INSTANTIATE_TEST_SUITE_P(, Encodings,
                         testing::Values("avx2", "avx512", "portable", "neon", "scalar"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace harness
