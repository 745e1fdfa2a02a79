// The same contracts on the other targets, in C, and on processors that lack what this one has.

#include "bfly/cpu.h"
#include "harness/Leaks.h"
#include "harness/Testing.h"

#include <csignal>

namespace harness {
namespace {

/// Small, since a C compiler takes seconds over a thousand vector operations.
std::vector<Case> cases() {
  return {
      {"private_order", R"(
        ring R = Z(3329)[x] / (x^64 + 1);
        basis Hat = split(R, levels 5);
        transform forward: R -> Hat { ct levels 0..4; }
        kernel ntt(a: R in any) -> Hat in 0..q-1 order any = forward(a);
        kernel divide(a: Hat in any order any, b: Hat in -q..q order any)
          -> Hat in 1..q order any with companions = a * inverse(b);
      )"},
      {"no_headroom", R"(
        ring R = Z(64513)[x] / (x^24 - x^12 + 1);
        basis Hat = split(R, levels 3);
        transform backward: Hat -> R { gs level 2; gs3 level 1; gs_trinomial level 0; }
        kernel intt(a: Hat[2] in 0..q-1) -> R in 0..q-1 scale 7 = backward(a[0] - a[1]);
      )"},
      {"bytes_to_bytes", R"(
        ring R = Z(7681)[x] / (x^32 + 1);
        basis Hat = split(R, levels 4);
        transform forward: R -> Hat { ct levels 0..3; }
        kernel send(m: R compressed 3 packed 3, key: Hat in 0..8191 order natural packed 13)
            -> (c: Hat compressed 11 packed 11, d: R compressed 5, e: Hat in 0..q-1 packed 14) {
          let h = forward(m) + key;
          return (h, m * x^3 + 1, 2 * h);
        }
      )"},
      Parameters{.name = "other_primes", .ring = {2048, 29, Prime}, .secondInput = Range{-1, 1}},
      Parameters{.name = "wide_words", .ring = {8380417, 16}, .bits = 32},
  };
}

/// Judges kernels.o on an emulated processor.
Outcome judgeOn(const std::string &cpu, const Program &program, const std::string &target) {
  return run({"qemu-x86_64", "-cpu", cpu, BFLY_JUDGE, program.file("program.bfly"),
              program.file("kernels.o"), "--target", target});
}

using Targets = CaseTest;

TEST_P(Targets, PortableCodeMatchesOracleWithoutAvxAndLeaksNothing) {
  Program program = GetParam().load({"--target", "portable"});
  program.compile({"kernels.o", "kernels.c"});
  Outcome emulated = judgeOn("qemu64", program, "portable");
  EXPECT_EQ(emulated.status, 0) << emulated.out << emulated.err;

  // A C compiler is free to turn a mask into a branch, and to make the most of an overflow.
  Command libraries{Library(program.file("kernels.o")).path()};
  for (const Command &compiler : {Command{"gcc", "-O0"}, {"gcc", "-O2"}, {BFLY_CLANG, "-O3"}}) {
    libraries.push_back(program.file("from-c" + compiler[1] + ".so"));
    outputOf(compiler + Command{"-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-shared",
                                "-fPIC", "-nostartfiles", program.file("kernels.c"), "-o",
                                libraries.back()});
    EXPECT_EQ(Library(libraries.back()).findFault(program.contracts()), "") << toString(compiler);
  }
  EXPECT_EQ(findLeak(libraries, program.contracts()), "");
}

TEST_P(Targets, TheDispatcherMatchesOracleWithAvx2AndWithoutAndPassesItsSelfTest) {
  Program program = GetParam().load({"--target", "dispatch"});
  program.compile({"kernels.o"}, {"--self-test", program.file("self-test.c")});
  EXPECT_EQ(Library(program.file("kernels.o")).findFault(program.contracts()), "");
  Outcome emulated = judgeOn("Nehalem", program, "dispatch");
  EXPECT_EQ(emulated.status, 0) << emulated.out << emulated.err;

  // The self-test has a definition of its own, which must accept what the oracle does.
  outputOf({"gcc", "-O1", program.file("self-test.c"), program.file("kernels.o"), "-o",
            program.file("self-test")});
  Outcome tested = run({program.file("self-test")});
  EXPECT_EQ(tested.status, 0) << tested.out << tested.err;
}

TEST_P(Targets, NeonMatchesOracleForOtherCoresAndWhenItWipes) {
  for (const Command &more : {Command{"--cpu", "cortex-a55"}, {"--cpu", "apple-m1", "--wipe"}}) {
    const Program program = GetParam().load({"--target", "neon"});
    program.compile({"kernels.o"}, more);
    EXPECT_EQ(Library(program.file("kernels.o")).findFault(program.contracts()), "") << more[1];
  }
}

TEST_P(Targets, ScalarCodeMatchesOracleAndLeaksNothing) {
  const Program program = GetParam().load({"--target", "scalar"});
  EXPECT_EQ(program.findFault(), "");
  program.compile({"kernels.o"});
  EXPECT_EQ(Library(program.file("kernels.o")).findFault(program.contracts()), "");
  const std::string optimised = program.file("optimised.so");
  outputOf({BFLY_CLANG, "-std=c90", "-pedantic", "-Wall", "-Werror", "-O3", "-shared", "-fPIC",
            "-nostartfiles", program.file("kernels.c"), "-o", optimised});
  EXPECT_EQ(Library(optimised).findFault(program.contracts()), "");
  EXPECT_EQ(findLeak({optimised}, program.contracts()), "");
}

TEST_P(Targets, Avx512MatchesOracle) {
  if (!(bfly_cpu_features() & BFLY_CPU_AVX512))
    GTEST_SKIP() << "this CPU lacks AVX-512";
  EXPECT_EQ(GetParam().load({"--target", "avx512"}).findFault(), "");
}

INSTANTIATE_TEST_SUITE_P(, Targets, testing::ValuesIn(cases()), nameOf);

TEST(Dispatcher, RunsWhereAvx2CodeIsIllegal) {
  const Parameters set{.ring = {97, 32}};
  Program dispatching(set, {"--target", "dispatch"}), plain(set);
  dispatching.compile({"kernels.o"});
  plain.compile({"kernels.o"});
  // No AVX; AVX but no AVX2; and AVX2 with a system that does not save its registers.
  for (const char *cpu : {"qemu64", "SandyBridge", "Haswell,-xsave"}) {
    EXPECT_EQ(judgeOn(cpu, dispatching, "dispatch").status, 0) << cpu;
    EXPECT_EQ(judgeOn(cpu, plain, "avx2").status, 128 + SIGILL) << cpu;
  }
}

} // namespace
} // namespace harness
