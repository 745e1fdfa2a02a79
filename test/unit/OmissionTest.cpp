// Leaves out each reduction of each example in turn. The verifier must refuse the result, and the
// reduction's witness must break the object code. Working in process, it places each kernel once.
//
// CI tries every eighth reduction. To try all, and see the counts:
//
//     BFLY_EVERY_REDUCTION=1 scripts/test -R Omission --verbose

#include "Support.h"

#include "excess/Place.h"
#include "excess/Witness.h"
#include "tool/Jit.h"
#include "verify/Verify.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace bfly::test {
namespace {

std::vector<std::string> exampleNames() {
  std::vector<std::string> names;
  for (const auto &entry : std::filesystem::directory_iterator(BFLY_EXAMPLES))
    if (entry.path().extension() == ".bfly")
      names.push_back(entry.path().stem());
  llvm::sort(names);
  return names;
}

/// One kernel, with at most one reduction left out.
class Build {
public:
  Build(const Pipeline &pipeline, const Plan &plan, std::optional<unsigned> omitted)
      : pipeline(pipeline), plan(plan),
        ir(take(emitIR({&pipeline.program,
                        &pipeline.cpu,
                        {{&avx2(), {lower(plan, {&pipeline.cpu, omitted})}}}}))) {}

  bool isProved() const {
    return take(verify::verifyModule({ir, "test"}))[0].verdict == verify::Verdict::Proved;
  }

  std::vector<int64_t> run(const Inputs &inputs) {
    if (!jit)
      jit.emplace(take(Jit::load(ir, plan, pipeline.target)));
    return jit->call(0, pipeline.program, inputs);
  }

private:
  const Pipeline &pipeline;
  const Plan &plan;
  std::string ir;
  std::optional<Jit> jit;
};

using Omission = testing::TestWithParam<std::string>;

TEST_P(Omission, IsRefusedAndItsWitnessBreaksTheObjectCode) {
  Opened opened(std::string(BFLY_EXAMPLES "/") + GetParam() + ".bfly");
  ASSERT_FALSE(llvm::errorToBool(opened->placeAll()));
  const unsigned stride = std::getenv("BFLY_EVERY_REDUCTION") ? 1 : 8;
  int omitted = 0, refused = 0, inTransforms = 0, broken = 0;
  for (const Plan &plan : opened->kernels) {
    const PlacedKernel &placed = plan.phases[0].placed;
    Build whole(*opened, plan, std::nullopt);
    ASSERT_TRUE(whole.isProved());
    auto ranges = analyse(opened->arithmetic, placed);
    for (const Reduction &reduction : placed.placement.reductions) {
      if (reduction.id % stride != 0)
        continue;
      SCOPED_TRACE("reduction " + std::to_string(reduction.id) + ": " + reduction.reason);
      Build lacking(*opened, plan, reduction.id);
      const bool proved = lacking.isProved();
      EXPECT_FALSE(proved);
      ++omitted;
      refused += !proved;
      if (placed.kernel->arguments.size() > 1)
        continue;

      ++inTransforms;
      std::optional<Inputs> witness = findWitness(*ranges, reduction);
      if (!witness)
        continue;
      for (int64_t word : witness->front())
        ASSERT_TRUE(placed.kernel->arguments[0].type.range.contains(word));
      bool wrong = false;
      for (auto [word, right] : llvm::zip(lacking.run(*witness), whole.run(*witness)))
        wrong |= !placed.kernel->result.range.contains(word) ||
                 (word - right) % opened->program.ring.q != 0;
      EXPECT_TRUE(wrong);
      broken += wrong;
    }
  }
  // A sample may be too small to absorb one reduction that only the bound asks for.
  EXPECT_GE(100 * (broken + (stride > 1)), 95 * inTransforms);
  std::printf("%s: refused %d of %d; witnesses broke %d of %d in transforms\n", GetParam().c_str(),
              refused, omitted, broken, inTransforms);
}

INSTANTIATE_TEST_SUITE_P(, Omission, testing::ValuesIn(exampleNames()),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace bfly::test
