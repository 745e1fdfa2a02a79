// Sums in double words and shared inversions against the oracle, whether or not the compiler would
// choose them. With a strategy given, code that is not proved is an error.

#include "bfly/cpu.h"
#include "harness/RandomProgram.h"
#include "harness/Testing.h"

#include <cstdlib>

namespace harness {
namespace {

/// Products in one basis, of the widest factors and of reduced ones.
Case products(int q, int n, int levels, int terms, int bits = 16) {
  auto line = [](const std::string &name, int value) {
    return "param " + name + " = " + std::to_string(value) + ";";
  };
  return {"q" + std::to_string(q) + "n" + std::to_string(n) + "degree" +
              std::to_string(n >> levels) + "terms" + std::to_string(terms),
          "word " + std::to_string(bits) + ";" + line("q", q) + line("n", n) +
              line("levels", levels) + line("k", terms) + R"(
    ring R = Z(q)[x] / (x^n + 1);
    basis Hat = split(R, levels levels);
    kernel widest(a: Hat[k] in any, b: Hat[k] in any) -> Hat in 0..q-1 = sum(j < k, a[j] * b[j]);
    kernel matrix(a: Hat[2][k] in 0..q-1 order any, b: Hat[k] in -q..q order any)
      -> Hat[2] in any scale 3 order any = each(i < 2, sum(j < k, b[j] * a[i][j]));
  )"};
}

std::vector<Case> sums() {
  std::vector<Case> cases{products(3329, 64, 5, 3),
                          products(12289, 32, 5, 9),
                          products(32749, 8, 1, 4),
                          products(7681, 96, 5, 2),
                          products(3457, 96, 4, 1),
                          products(257, 128, 4, 2),
                          products(5, 4, 1, 3),
                          products(12289, 256, 1, 1),
                          products(17, 64, 2, 2),
                          products(8380417, 32, 5, 7, 32),
                          products(1073479681, 32, 4, 6, 32),
                          products(1073479681, 64, 1, 1, 32),
                          // Half a register, whose other lanes hold what no product could take.
                          {"product_of_products", R"(
        ring R = Z(233)[x] / (x^8 + 1);
        basis Hat = split(R, levels 2);
        kernel k(a: Hat in -q..q, b: Hat in -q..q, c: Hat in -q..q) -> Hat in any = a * (b * c);
      )"},
                          {"cached", R"(
        ring R = Z(3329)[x] / (x^128 + 1);
        basis Two = split(R, levels 6);
        basis Four = split(R, levels 5);
        kernel two(a: Two[2][2] in 0..4095, b: Two[2] in any, c: Two[2] in any cache of b)
          -> Two[2] in any = each(i < 2, sum(j < 2, a[i][j] * b[j]));
        kernel four(a: Four in any, b: Four in 0..65535, c: Four in -q..q cache of b) -> Four in -q..q
          = a * b;
      )"}};
  const char *samples = std::getenv("BFLY_SAMPLES"), *first = std::getenv("BFLY_SEED");
  for (int i = 0; i < (samples ? std::stoi(samples) : 6); ++i) {
    const int seed = (first ? std::stoi(first) : 101) + i;
    Random random(seed);
    cases.emplace_back("seed" + std::to_string(seed), drawProgram(random));
  }
  return cases;
}

/// Leaves of degree 1 to 4. The oracle's inputs have leaves with no inverse among the others.
Case inverses(int q, int n, int levels, int bits = 16) {
  return {"q" + std::to_string(q) + "degree" + std::to_string(n >> levels),
          "word " + std::to_string(bits) + "; ring R = Z(" + std::to_string(q) + ")[x] / (x^" +
              std::to_string(n) + " + 1); basis Hat = split(R, levels " + std::to_string(levels) +
              R"();
    kernel invert(a: Hat in -q..q) -> Hat in 0..q-1 = inverse(a);
    kernel divide(a: Hat in any, b: Hat in 0..q-1) -> Hat in -q..q scale 5 = a * inverse(b);
  )"};
}

/// Runs the kernels on their own route, with these choices.
void expectRight(const Case &test, const std::string &choices) {
  const Program plain = test.load();
  const std::string printed =
      outputOf(bfly({"compile", plain.file("program.bfly"), "--print", "strategy"}));
  const size_t start = printed.find("route ") + 6;
  const std::string route = test.name.starts_with("seed")
                                ? printed.substr(start, printed.find(',', start) - start)
                                : "written";
  const std::string strategy = route + "/block=16,batch=4," + choices;
  for (const char *target : {"avx2", "avx512"})
    if (target == std::string("avx2") || (bfly_cpu_features() & BFLY_CPU_AVX512)) {
      EXPECT_EQ(test.load({"--target", target, "--strategy", strategy}).findFault(), "")
          << target << " with " << choices;
    }
}

using Sums = CaseTest;
TEST_P(Sums, InDoubleWords) { expectRight(GetParam(), "double=1,invert=3"); }
TEST_P(Sums, InPairsAndRounds) { expectRight(GetParam(), "double=2,rounds=1,invert=16"); }
INSTANTIATE_TEST_SUITE_P(, Sums, testing::ValuesIn(sums()), nameOf);

using Inverses = CaseTest;
TEST_P(Inverses, InUnevenBatches) { expectRight(GetParam(), "invert=3"); }
TEST_P(Inverses, AllTogetherInDoubleWords) { expectRight(GetParam(), "invert=32,double=1"); }
INSTANTIATE_TEST_SUITE_P(, Inverses,
                         testing::Values(inverses(12289, 128, 7), inverses(257, 256, 7),
                                         inverses(7681, 192, 6), inverses(3329, 256, 6),
                                         inverses(8380417, 64, 5, 32)),
                         nameOf);

} // namespace
} // namespace harness
