// The commands with which a user sees what a reduction is for: `report --witness` gives an input,
// `compile --omit-reduction` gives code that the oracle rejects on it, and `verify` refuses that
// code. test/unit goes through the reductions of the examples, in process.

#include "harness/Testing.h"

namespace harness {
namespace {

TEST(Reductions, OneThatIsOmittedIsRefusedAndItsWitnessGivesAWrongResult) {
  Program program(Parameters{.ring = {7681, 64}});
  const Contract &intt = program.contract("intt");
  auto reductions = program.report({"--kernel", "intt", "--witness"}).at("intt").reductions;
  std::erase_if(reductions, [](const auto &reduction) { return reduction.witness.empty(); });
  ASSERT_FALSE(reductions.empty());

  program.compile({"whole.o", "whole.ll"});
  outputOf(bfly({"verify", program.file("whole.ll")}));
  Library whole(program.file("whole.o"));

  for (const ReportedReduction &reduction : {reductions.front(), reductions.back()}) {
    std::string id = std::to_string(reduction.id);
    SCOPED_TRACE("--omit-reduction " + id);
    EXPECT_EQ(whole.kernel(intt).findFault(reduction.witness), "");

    program.compile({"omitted.ll", "omitted.o"}, {"--omit-reduction", id});
    EXPECT_EQ(run(bfly({"verify", program.file("omitted.ll")})).status, 1);
    EXPECT_NE(Library(program.file("omitted.o")).kernel(intt).findFault(reduction.witness), "");
  }
}

} // namespace
} // namespace harness
