// No reduction in an example is there only for comfort: without it the proof fails, and nearly
// always a witness breaks the real object code.
//
// Each omission here is a whole compile, so a seeded few are tried; test/unit has a quicker way
// through all of them. To try all by the command line, and see the counts:
//
//     BFLY_EVERY_REDUCTION=1 scripts/test -R ^Reductions --verbose

#include "harness/Examples.h"
#include "harness/Random.h"
#include "harness/Testing.h"

#include <cstdlib>

namespace harness {
namespace {

bool tryingAll() { return std::getenv("BFLY_EVERY_REDUCTION"); }

bool isTransform(const Contract &contract) { return contract.inputs.size() == 1; }

struct Site {
  const Contract *contract;
  ReportedReduction reduction;
};

std::vector<ReportedReduction> reductionsOf(const Program &program, const Contract &contract) {
  Command flags{"--kernel", contract.kernel};
  // A witness for a product takes a far longer search.
  if (isTransform(contract) || tryingAll())
    flags.emplace_back("--witness");
  return program.report(flags).at(contract.kernel).reductions;
}

/// All of them on request, and otherwise one with a witness and one of any kind.
std::vector<Site> sitesToOmit(const std::vector<Site> &sites, uint64_t seed) {
  if (tryingAll() || sites.empty())
    return sites;
  Random random(seed);
  std::vector<Site> witnessed;
  for (const Site &site : sites)
    if (!site.reduction.witness.empty())
      witnessed.push_back(site);
  if (witnessed.empty())
    return {random.pick(sites)};
  return {random.pick(witnessed), random.pick(sites)};
}

/// Large rings with little headroom take the longest to compile, so they too wait for a request.
std::vector<Parameters> examplesToTry() {
  std::vector<Parameters> sets = examples();
  if (!tryingAll())
    std::erase_if(sets, [](const auto &set) { return set.ring.n > 256 && set.ring.q > 1 << 13; });
  return sets;
}

using Reductions = ParameterTest;

TEST_P(Reductions, NoneCanBeOmitted) {
  Program program = loadExample(GetParam().name);
  program.compile({"whole.o", "whole.ll"});
  outputOf(bfly({"verify", program.file("whole.ll")}));
  Library whole(program.file("whole.o"));

  const std::vector<Contract> contracts = program.contracts();
  std::vector<Site> sites;
  int inTransforms = 0, witnessed = 0;
  for (const Contract &contract : contracts)
    for (const ReportedReduction &reduction : reductionsOf(program, contract)) {
      sites.push_back({&contract, reduction});
      inTransforms += isTransform(contract);
      if (reduction.witness.empty())
        continue;
      witnessed += isTransform(contract);
      // The oracle refuses a witness that lies outside the input range.
      EXPECT_EQ(whole.kernel(contract).findFault(reduction.witness), "") << reduction.id;
    }
  // Only above 2^15 does each operation reduce its own result, so that none may be left to place.
  ASSERT_TRUE(!sites.empty() || GetParam().ring.q > 1 << 15);
  EXPECT_GE(100 * witnessed, 95 * inTransforms) << witnessed << " of " << inTransforms;

  int omitted = 0, refused = 0, tried = 0, broken = 0;
  for (const Site &site : sitesToOmit(sites, GetParam().ring.q + GetParam().ring.n)) {
    std::string id = std::to_string(site.reduction.id);
    SCOPED_TRACE("--omit-reduction " + id + ", in " + site.contract->kernel);
    bool hasWitness = !site.reduction.witness.empty();
    program.compile(hasWitness ? Command{"omitted.ll", "omitted.o"} : Command{"omitted.ll"},
                    {"--omit-reduction", id});

    int status = run(bfly({"verify", program.file("omitted.ll")})).status;
    EXPECT_EQ(status, 1);
    ++omitted;
    refused += status == 1;

    if (hasWitness) {
      Library library(program.file("omitted.o"));
      bool breaks = !library.kernel(*site.contract).findFault(site.reduction.witness).empty();
      EXPECT_TRUE(breaks) << "the witness gives a right answer";
      ++tried;
      broken += breaks;
    }
  }

  std::printf("%s: %zu reductions; verify refused %d of %d omitted; %d of the %d in transforms "
              "have a witness; %d of %d witnesses tried broke the object code\n",
              GetParam().name.c_str(), sites.size(), refused, omitted, witnessed, inTransforms,
              broken, tried);
}

INSTANTIATE_TEST_SUITE_P(, Reductions, testing::ValuesIn(examplesToTry()), nameOf);

} // namespace
} // namespace harness
