// Leaves out each reduction of each example in turn. The verifier must refuse the result, and the
// reduction's witness must break the object code. Working in process, it places each kernel once.
//
// CI tries a few reductions in each kernel of a few examples. To try all, and see the counts:
//
//     BFLY_EVERY_REDUCTION=1 scripts/test -R Omission --verbose

#include "Support.h"

#include "excess/explain/Witness.h"
#include "output/llvm/Module.h"
#include "tool/Jit.h"
#include "verify/Verify.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace bfly::test {
namespace {

const bool thorough = std::getenv("BFLY_EVERY_REDUCTION") != nullptr;

std::vector<std::string> exampleNames() {
  // Signed and carrying sums, a program's own reducer, and 32-bit words.
  if (!thorough)
    return {"mlkem", "haetae", "own_reducer", "mldsa"};
  std::vector<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(BFLY_EXAMPLES))
    if (entry.path().extension() == ".bfly")
      names.push_back(entry.path().stem());
  llvm::sort(names);
  return names;
}

/// One kernel, with at most one reduction left out.
class Compiled {
public:
  Compiled(const Pipeline &pipeline, const Plan &plan, std::optional<unsigned> omitted)
      : plan(plan),
        build{&pipeline.program,
              pipeline.settings.cpu,
              {{&x86::avx2(), {lower(plan, {&x86::avx2(), pipeline.settings.cpu, {omitted}})}}}},
        ir(take(emitIR(build))) {}

  bool isProved() const {
    return llvm::all_of(take(verify::verifyModule({ir, "test"})), [](const auto &result) {
      return result.verdict == verify::Verdict::Proved;
    });
  }

  std::vector<int64_t> run(const Inputs &inputs) {
    if (!jit)
      jit.emplace(take(Jit::load(ir, build)));
    const Arrays arrays(*build.program, *plan.kernel, inputs);
    jit->entries[0](arrays.pointers());
    return arrays.output();
  }

private:
  const Plan &plan;
  Build build;
  std::string ir;
  std::optional<Jit> jit;
};

class Omission : public testing::TestWithParam<std::string> {
protected:
  void omitFrom(const Plan &plan, const PlacedKernel &placed, Compiled &whole) {
    const Kernel &kernel = *plan.kernel;
    const bool isTransform = plan.isDirect() && !kernel.contains(RingExpr::Mul) &&
                             !kernel.returnsFlag() && kernel.results[0].type.form == Type::Plain;
    Ranges &ranges = opened->analysisOf(placed);
    const std::vector<Reduction> &reductions = placed.placement.reductions;
    for (size_t i = 0; i < reductions.size(); i += thorough ? 1 : reductions.size() / 3 + 1) {
      const Reduction &reduction = reductions[i];
      SCOPED_TRACE("reduction " + std::to_string(reduction.id) + ": " + reduction.reason);
      Compiled lacking(*opened, plan, reduction.id);
      const bool proved = lacking.isProved();
      EXPECT_FALSE(proved);
      ++omitted;
      refused += !proved;
      if (!isTransform)
        continue;
      ++inTransforms;
      if (std::optional<Inputs> witness = findWitness(ranges, reduction))
        expectBroken(kernel, *witness, lacking, whole);
    }
  }

  void expectBroken(const Kernel &kernel, const Inputs &witness, Compiled &lacking,
                    Compiled &whole) {
    for (auto [argument, words] : llvm::zip(kernel.arguments, witness))
      for (int64_t word : words)
        ASSERT_TRUE(argument.type.form != Type::Plain || argument.type.range.contains(word));
    bool wrong = false;
    for (auto [word, right] : llvm::zip(lacking.run(witness), whole.run(witness)))
      wrong |= !kernel.results[0].type.range.contains(word) ||
               (word - right) % opened->program.ring.q != 0;
    EXPECT_TRUE(wrong);
    broken += wrong;
  }

  Opened opened{std::string(BFLY_EXAMPLES "/") + GetParam() + ".bfly"};
  int omitted = 0;
  int refused = 0;
  int inTransforms = 0;
  int broken = 0;
};

TEST_P(Omission, IsRefusedAndItsWitnessBreaksTheObjectCode) {
  for (const Kernel &kernel : opened->program.kernels) {
    SCOPED_TRACE(kernel.name);
    const Plan &plan = *take(opened->place(kernel, opened->settings.planOptions(x86::avx2())));
    Compiled whole(*opened, plan, std::nullopt);
    ASSERT_TRUE(whole.isProved());
    for (const Phase &phase : plan.phases)
      omitFrom(plan, phase.placed, whole);
  }
  // A sample may be too small to absorb one reduction that only the bound asks for.
  EXPECT_GE(100 * (broken + !thorough), 95 * inTransforms);
  std::printf("%s: refused %d of %d; witnesses broke %d of %d in transforms\n", GetParam().c_str(),
              refused, omitted, broken, inTransforms);
}

INSTANTIATE_TEST_SUITE_P(, Omission, testing::ValuesIn(exampleNames()), [](const auto &info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

} // namespace
} // namespace bfly::test
