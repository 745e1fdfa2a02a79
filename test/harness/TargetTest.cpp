// The same contracts on the other targets, in C, and on processors that lack what this one has.

#include "bfly/cpu.h"
#include "harness/Faults.h"
#include "harness/Leaks.h"

#include <csignal>

namespace harness {
namespace {

std::vector<Case> cases() {
  return {
      Parameters{.name = "private_order", .ring = {3329, 128}, .input = AnyWord, .anyOrder = true},
      Parameters{.name = "no_headroom", .ring = {64513, 24, Trinomial}},
      Parameters{.name = "other_primes", .ring = {2048, 61, Prime}},
      Parameters{.name = "wide_words", .ring = {8380417, 32}, .bits = 32},
      pipeline(),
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
  Command libraries{Library(program.file("kernels.o")).path()}, symbols;
  for (const Command &compiler : {Command{"gcc", "-O0"}, {"gcc", "-O2"}, {BFLY_CLANG, "-O3"}}) {
    libraries.push_back(program.file("from-c" + compiler[1] + ".so"));
    outputOf(compiler + Command{"-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-shared",
                                "-fPIC", "-nostartfiles", program.file("kernels.c"), "-o",
                                libraries.back()});
    EXPECT_EQ(Library(libraries.back()).findFault(program.contracts()), "") << toString(compiler);
  }
  for (const std::string &library : libraries)
    EXPECT_FALSE(divides(library)) << library;
  for (const Contract &contract : program.contracts())
    symbols.push_back(contract.symbol);
  Outcome secret = runOnSecrets(libraries, symbols);
  EXPECT_EQ(secret.status, 0) << secret.err;
}

TEST_P(Targets, TheDispatcherMatchesOracleWithAvx2AndWithout) {
  Program program = GetParam().load({"--target", "dispatch"});
  EXPECT_EQ(program.findFault(), "");
  Outcome emulated = judgeOn("Nehalem", program, "dispatch");
  EXPECT_EQ(emulated.status, 0) << emulated.out << emulated.err;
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
