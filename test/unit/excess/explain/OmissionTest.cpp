// Leaves out each reduction of each example in turn. The verifier must refuse the result, and the
// reduction's witness must break the object code. Working in process, it places each kernel once.
//
// CI tries a few reductions in each kernel of a few examples. To try all, and see the counts:
//
//     BFLY_EVERY_REDUCTION=1 scripts/test -R Omission --verbose

#include "Support.h"

#include "excess/explain/Witness.h"
#include "ir/Caches.h"
#include "output/llvm/Module.h"
#include "tool/Jit.h"
#include "verify/Verify.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

namespace bfly::test {
namespace {

const bool thorough = std::getenv("BFLY_EVERY_REDUCTION") != nullptr;

/// With kinds of argument that no example has reductions behind.
constexpr const char *cached = R"(
  ring Rq = Z(7681)[x] / (x^64 + 1);
  basis Hat = split(Rq, levels 5);
  use montgomery_product;
  type T = Hat in any;
  kernel k(a: T[3], b: T[3], c: T[3] cache of b) -> T = sum(j < 3, a[j] * b[j]);)";
constexpr const char *compressed = R"(
  ring Rq = Z(12289)[x] / (x^64 + 1);
  basis Hat = split(Rq, levels 6);
  transform forward: Rq -> Hat { ct levels 0..5; }
  kernel k(a: Rq compressed 10 packed 10) -> Hat compressed 4 = forward(a);)";
constexpr std::pair<const char *, const char *> ownPrograms[] = {{"cached", cached},
                                                                 {"compressed", compressed}};

std::vector<std::string> exampleNames() {
  // Signed and carrying sums, a program's own reducer, 32-bit words, and phases.
  std::set<std::string> names{"mlkem", "haetae", "own_reducer", "mldsa", "lac512"};
  for (const auto &[name, text] : ownPrograms)
    names.insert(name);
  for (const auto &entry : std::filesystem::directory_iterator(BFLY_EXAMPLES))
    if (thorough && entry.path().extension() == ".bfly")
      names.insert(entry.path().stem());
  return {names.begin(), names.end()};
}

Opened open(const std::string &name) {
  for (const auto &[own, text] : ownPrograms)
    if (name == own)
      return Opened(Source{text});
  return Opened(BFLY_EXAMPLES "/" + name + ".bfly");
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
  void omitFrom(const Plan &plan, unsigned phase, Compiled &whole) {
    const Kernel &kernel = *plan.kernel;
    const bool isTransform = plan.isDirect() && !kernel.contains(RingExpr::Mul) &&
                             !kernel.returnsFlag() && kernel.results[0].type.form == Type::Plain;
    const std::vector<Reduction> &reductions = plan.phases[phase].placed.placement.reductions;
    for (size_t i = 0; i < reductions.size(); i += thorough ? 1 : reductions.size() / 3 + 1) {
      const Reduction &reduction = reductions[i];
      SCOPED_TRACE("reduction " + std::to_string(reduction.id) + ": " + reduction.reason);
      Compiled lacking(*opened, plan, reduction.id);
      const bool proved = lacking.isProved();
      EXPECT_FALSE(proved);
      ++omitted;
      refused += !proved;
      Tally &tally = isTransform ? inTransforms : elsewhere;
      ++tally.tried;
      if (std::optional<Inputs> witness = findWitness(opened->analysed(plan), phase, reduction)) {
        expectBroken(plan, *witness, lacking, whole);
        ++tally.broken;
      }
    }
  }

  void expectBroken(const Plan &plan, const Inputs &witness, Compiled &lacking, Compiled &whole) {
    const Kernel &kernel = *plan.kernel;
    const Ring &ring = opened->program.ring;
    for (auto [argument, words] : llvm::zip(kernel.arguments, witness))
      for (int64_t word : words)
        ASSERT_TRUE(argument.type.form == Type::WithCompanions ||
                    argument.type.unitRange().contains(word));
    for (unsigned k = 0; k < witness.size(); ++k)
      if (const unsigned source = sourceOf(kernel, k); source != k)
        for (auto [word, residue] :
             llvm::zip_equal(witness[k], cacheResidues(ring, plan, k, witness[source])))
          ASSERT_EQ((word - residue) % ring.q, 0);

    const std::vector<int64_t> got = lacking.run(witness), right = whole.run(witness);
    bool wrong = false;
    size_t at = 0;
    for (const auto &[name, type] : kernel.results)
      for (const size_t end = at + type.units(ring); at < end; ++at)
        wrong |= got[at] != right[at] &&
                 (type.packed || type.compressed || !type.range.contains(got[at]) ||
                  (got[at] - right[at]) % ring.q != 0);
    EXPECT_TRUE(wrong);
  }

  Opened opened = open(GetParam());
  int omitted = 0;
  int refused = 0;
  struct Tally {
    int tried = 0;
    int broken = 0;
  } inTransforms, elsewhere;
};

TEST_P(Omission, IsRefusedAndItsWitnessBreaksTheObjectCode) {
  for (const Kernel &kernel : opened->program.kernels) {
    SCOPED_TRACE(kernel.name);
    const Plan &plan = *take(opened->place(kernel, opened->settings.planOptions(x86::avx2())));
    Compiled whole(*opened, plan, std::nullopt);
    ASSERT_TRUE(whole.isProved());
    for (unsigned phase = 0; phase < plan.phases.size(); ++phase)
      omitFrom(plan, phase, whole);
  }
  // A sample may be too small to absorb one reduction that only the bound asks for.
  EXPECT_GE(100 * (inTransforms.broken + !thorough), 95 * inTransforms.tried);
  EXPECT_GT(inTransforms.broken + elsewhere.broken, 0);
  std::printf("%s: refused %d of %d; witnesses broke %d of %d in transforms, %d of %d elsewhere\n",
              GetParam().c_str(), refused, omitted, inTransforms.broken, inTransforms.tried,
              elsewhere.broken, elsewhere.tried);
}

INSTANTIATE_TEST_SUITE_P(, Omission, testing::ValuesIn(exampleNames()), [](const auto &info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

} // namespace
} // namespace bfly::test
