// Compiles kernels for the made-up target of Toy.cpp, proves them, and runs them against the
// oracle.

#include "Toy.h"
#include "Support.h"

#include "oracle/Oracle.h"
#include "target/Cover.h"
#include "tool/Jit.h"
#include "tool/Proved.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace bfly::test {
namespace {

const Target &toy() { return *toyArchitecture().standard; }

struct Case {
  int q;
  int n;
  int levels;
  unsigned bits;
};

Source programFor(const Case &row) {
  ParameterSet set;
  set.word = {row.bits};
  set.q = {row.q};
  set.n = {row.n};
  set.levels = {row.levels};
  return {take(writeProgram(set))};
}

/// The same program, with the settings that `--target toy` would give.
Pipeline forToy(const Opened &opened) {
  Settings settings = opened->settings;
  settings.architecture = &toyArchitecture();
  settings.targets = toyArchitecture().targets;
  settings.cpu = &toyArchitecture().cpus.front();
  return {opened->session, settings, opened->prelude, opened->program};
}

class Toy : public testing::TestWithParam<Case> {
protected:
  /// All at the top of the range, then at either end, and then anywhere.
  oracle::Values draw(int round) {
    oracle::Values words(row.n, row.q - 1);
    if (round > 0)
      for (int64_t &word : words)
        word = round % 2 == 1 ? word * (random() % 2) : random() % row.q;
    return words;
  }

  oracle::Values run(const Jit &jit, llvm::StringRef name, const Inputs &inputs) const {
    const Kernel &kernel = opened.kernel(name);
    const Arrays arrays(opened->program, kernel, inputs);
    jit.entries[&kernel - opened->program.kernels.data()](arrays.pointers());
    return arrays.output();
  }

  const Case row = GetParam();
  const Opened opened{programFor(row)};
  std::mt19937_64 random;
};

TEST_P(Toy, KernelsAreProvedAndRunRight) {
  Pipeline pipeline = forToy(opened);
  const Build build = take(pipeline.build(take(pipeline.wantedKernels())));

  std::set<llvm::StringRef> ofThreeOperands;
  for (const LoweredKernel &kernel : build.variants[0].kernels)
    for (const Code &code : kernel.phases)
      for (const Loop &loop : code.loops)
        for (const Instruction &instruction : loop.body) {
          ASSERT_EQ(instruction.type, (VectorType{{row.bits}, 64 / row.bits}));
          if (instruction.row && instruction.operands.size() == 3)
            ofThreeOperands.insert(instruction.row->mnemonic);
        }
  EXPECT_TRUE(ofThreeOperands.contains("mls"));

  const Jit jit = take(Jit::load(take(emitProved(pipeline, build)), build));
  const oracle::Ring ring{row.q, row.n};
  const oracle::Basis basis(ring, row.levels, oracle::roots(ring, row.levels).front());
  for (int round = 0; round < 9; ++round) {
    const oracle::Values a = draw(round), b = draw(round), product = oracle::multiply(ring, a, b);
    EXPECT_EQ(run(jit, "ntt", {a}), basis.evaluate(a));
    EXPECT_EQ(run(jit, "intt", {a}), basis.interpolate(a));
    EXPECT_EQ(run(jit, "basemul", {basis.evaluate(a), basis.evaluate(b)}), basis.evaluate(product));
    EXPECT_EQ(run(jit, "polymul", {a, b}), product);
  }
}

INSTANTIATE_TEST_SUITE_P(, Toy,
                         testing::Values(Case{3329, 256, 7, 16}, Case{12289, 64, 6, 16},
                                         Case{7681, 96, 5, 16}, Case{8380417, 32, 5, 32}),
                         [](const auto &info) { return "q" + std::to_string(info.param.q); });

std::vector<llvm::StringRef> mnemonicsOf(const Opened &opened, llvm::StringRef routine) {
  std::vector<llvm::StringRef> mnemonics;
  const Cover found = take(cover(opened->program.routines[opened.routine(routine)], toy()));
  mnemonics.reserve(found.matches.size());
  for (const Cover::Match &match : found.matches)
    mnemonics.push_back(match.row->mnemonic);
  return mnemonics;
}

TEST(Cover, AProductJoinsTheDifferenceThatAloneUsesIt) {
  EXPECT_EQ(mnemonicsOf(Opened(preludeFor(16, 3329)), "shoup"),
            (std::vector<llvm::StringRef>{"mul", "mulhu", "mls"}));
}

TEST(Cover, ARoutineIsEligibleOnlyWhereItCanBeSelected) {
  const Opened opened(preludeFor(16, 3329));
  const RoutineId rough = opened.routine("rough");
  auto isEligible = [&](const Target &target) {
    return llvm::is_contained(Prices(opened->arithmetic, target).eligible(RoutineKind::Reducer),
                              rough);
  };
  EXPECT_TRUE(isEligible(x86::avx2()));
  EXPECT_FALSE(isEligible(toy()));
  const std::string refusal =
      llvm::toString(cover(opened->program.routines[rough], toy()).takeError());
  EXPECT_NE(refusal.find("mulhrs"), std::string::npos) << refusal;
}

} // namespace
} // namespace bfly::test
