// Object code against the oracle, for programs from `bfly new` of every shape and for drawn ones.
// BFLY_TARGET names another target for them all.

#include "harness/RandomProgram.h"
#include "harness/RandomScheme.h"
#include "harness/Samples.h"
#include "harness/Testing.h"

#include <cstdlib>

namespace harness {
namespace {

int setting(const char *variable, int otherwise) {
  const char *text = std::getenv(variable);
  return text && *text ? std::stoi(text) : otherwise;
}

/// Each draw has a seed of its own, which its name ends in. BFLY_SEED is the first of them, and
/// BFLY_SAMPLES their number.
template <typename Draw> auto seeded(int count, Draw draw) {
  std::vector<Case> cases;
  for (int i = 0; i < setting("BFLY_SAMPLES", count); ++i) {
    int seed = setting("BFLY_SEED", 1) + i;
    Random random(seed);
    cases.push_back(draw(random, "seed" + std::to_string(seed)));
  }
  return testing::ValuesIn(cases);
}

std::vector<Case> casesOf(const std::vector<Parameters> &sets) {
  return {sets.begin(), sets.end()};
}

Case drawCase(Random &random, const std::string &name) { return {name, drawProgram(random)}; }
Case drawSchemeCase(Random &random, const std::string &name) { return {name, drawScheme(random)}; }

using Sample = CaseTest;

TEST_P(Sample, MatchesOracle) {
  const char *target = std::getenv("BFLY_TARGET");
  Program program = GetParam().load(target ? Command{"--target", target} : Command());
  EXPECT_EQ(program.findFault(), "");

  // Bit reversal does not give the order of these leaves, so users take it from the report.
  const Contract &first = program.contracts().front();
  if (first.output.basis.levels() > 0 && (first.ring.kind == Trinomial || first.ring.n % 3 == 0)) {
    Report report = program.report({"--kernel", first.kernel});
    EXPECT_EQ(report.at(first.kernel).output.leafExponents, first.output.basis.exponents());
  }
}

/// Fewer of each, on the targets that are not the default.
using ArmSample = CaseTest;

TEST_P(ArmSample, MatchesOracleInNeon) {
  EXPECT_EQ(GetParam().load({"--target", "neon"}).findFault(), "");
}

TEST_P(ArmSample, MatchesOracleInScalarC) {
  EXPECT_EQ(GetParam().load({"--target", "scalar"}).findFault(), "");
}

INSTANTIATE_TEST_SUITE_P(PowerOfTwoSize, ArmSample, seeded(6, drawPowerOfTwoSize), nameOf);
INSTANTIATE_TEST_SUITE_P(MixedRadix, ArmSample, seeded(2, drawMixedRadix), nameOf);
INSTANTIATE_TEST_SUITE_P(Trinomial, ArmSample, seeded(2, drawTrinomial), nameOf);
INSTANTIATE_TEST_SUITE_P(Rootless, ArmSample, seeded(2, drawRootless), nameOf);
INSTANTIATE_TEST_SUITE_P(WideWords, ArmSample, seeded(3, drawWideWords), nameOf);
INSTANTIATE_TEST_SUITE_P(RandomProgram, ArmSample, seeded(8, drawCase), nameOf);
INSTANTIATE_TEST_SUITE_P(RandomScheme, ArmSample, seeded(5, drawSchemeCase), nameOf);

INSTANTIATE_TEST_SUITE_P(BoundaryPrime, Sample, testing::ValuesIn(casesOf(boundaryPrimes())),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(EverySize, Sample, testing::ValuesIn(casesOf(everySize())), nameOf);
INSTANTIATE_TEST_SUITE_P(PowerOfTwoSize, Sample, seeded(10, drawPowerOfTwoSize), nameOf);
INSTANTIATE_TEST_SUITE_P(MixedRadix, Sample, seeded(5, drawMixedRadix), nameOf);
INSTANTIATE_TEST_SUITE_P(Trinomial, Sample, seeded(4, drawTrinomial), nameOf);
INSTANTIATE_TEST_SUITE_P(PrimeRing, Sample, seeded(6, drawPrimeRing), nameOf);
INSTANTIATE_TEST_SUITE_P(Rootless, Sample, seeded(6, drawRootless), nameOf);
INSTANTIATE_TEST_SUITE_P(PowerOfTwoModulus, Sample, seeded(6, drawPowerOfTwoModulus), nameOf);
INSTANTIATE_TEST_SUITE_P(WideWords, Sample, seeded(6, drawWideWords), nameOf);
INSTANTIATE_TEST_SUITE_P(RandomProgram, Sample, seeded(16, drawCase), nameOf);
INSTANTIATE_TEST_SUITE_P(RandomScheme, Sample, seeded(12, drawSchemeCase), nameOf);

} // namespace
} // namespace harness
