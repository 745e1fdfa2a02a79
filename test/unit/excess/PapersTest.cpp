// The figures that the four papers work out by hand, derived from the programs in examples/papers.

#include "Support.h"

#include "excess/explain/Scott.h"

#include <gtest/gtest.h>

namespace bfly::test {
namespace {

std::string paper(const std::string &name) { return BFLY_EXAMPLES "/papers/" + name + ".bfly"; }

size_t reductionsOf(const Opened &opened, llvm::StringRef kernel,
                    Machine machine = Machine::Scalar) {
  return opened.place(kernel, machine).placement.reductions.size();
}

/// What the arithmetic of one call costs, over all its words.
int64_t costOf(const PlacedKernel &placed, const Prices &prices) {
  int64_t cost = 0;
  for (auto [id, node] : llvm::enumerate(placed.network->nodes)) {
    int64_t each = node.kind == Node::Add || node.kind == Node::Sub ? prices.of(std::nullopt) : 0;
    if (const std::optional<Method> &method = placed.placement.nodeMethods[id])
      each = prices.of(method->routine);
    for (RoutineId reducer : placed.placement.chains[id])
      each += prices.of(reducer);
    cost += each * placed.network->words(id);
  }
  return cost;
}

TEST(Scott, PeakExcessesAreTwoLogNPlusTwoAndTwoN) {
  for (auto [name, forward, inverse, wordLength] :
       {std::tuple("scott-12289", 22, 2048, 32U), {"scott-8383489", 20, 1024, 64U}}) {
    const Opened opened(paper(name));
    auto transcriptOf = [&](llvm::StringRef kernel) {
      const PlacedKernel placed = opened.place(kernel, Machine::Scalar);
      return scottTranscript(Flow(*placed.network), opened->program.ring.q);
    };
    const Transcript ntt = transcriptOf("ntt"), intt = transcriptOf("intt");
    EXPECT_EQ(ntt.peak, forward);
    EXPECT_EQ(ntt.wordLength, 32U);
    EXPECT_EQ(intt.peak, inverse);
    EXPECT_EQ(intt.wordLength, wordLength);
  }
}

TEST(Scott, SmallPrimesNeedNoReduction) {
  for (const char *name : {"scott-12289", "scott-65537"}) {
    const Opened opened(paper(name));
    for (Machine machine : {Machine::Scalar, Machine::Vector})
      EXPECT_EQ(reductionsOf(opened, "ntt", machine) + reductionsOf(opened, "intt", machine), 0U);
  }
}

TEST(Scott, LargePrimesNeedNoMoreThanHisRuleWhichSuffices) {
  for (auto [name, rule] : {std::pair("scott-8383489", 8U), {"scott-16760833", 64U}}) {
    const Opened opened(paper(name));
    EXPECT_EQ(reductionsOf(opened, "ntt"), 0U);
    EXPECT_GT(reductionsOf(opened, "intt"), 0U);
    EXPECT_LE(reductionsOf(opened, "intt"), rule);
    EXPECT_EQ(reductionsOf(opened, "intt_by_hand"), rule);
  }
}

TEST(Seiler, ShiftAndAddHasTheRangeOfHisLemma) {
  const Opened opened(paper("seiler-7681"));
  const Summary &reducer = *take(opened->arithmetic.summary(opened.routine("shift_add"), 0));
  EXPECT_EQ(toString(reducer.image({INT16_MIN, INT16_MAX})), "-2044..9724");
  EXPECT_EQ(reductionsOf(opened, "ntt_by_hand"), 3U * 128);
}

TEST(YangJiaXu, ModifiedPlantardNeedsNoCorrection) {
  for (const char *name : {"plantard-7681", "plantard-12289"}) {
    const Opened opened(paper(name));
    EXPECT_EQ(reductionsOf(opened, "ntt") + reductionsOf(opened, "intt"), 0U);
  }
}

TEST(LongaNaehrig, TwoFoldsMayLeaveANegativeWord) {
  const Opened opened(paper("longa-naehrig"));
  const Summary &kred = *take(opened->arithmetic.summary(opened.routine("kred"), 0));
  const Summary &kred2x = *take(opened->arithmetic.summary(opened.routine("kred2x"), 0));
  EXPECT_EQ(kred.factor(), 3);
  EXPECT_EQ(kred2x.factor(), 9);
  EXPECT_EQ(kred(kred(9558)), -1);
}

TEST(HandPlacements, TheAutomaticOnesCostNoMore) {
  for (const auto &[name, kernel] : {std::pair<const char *, std::string>("seiler-7681", "ntt"),
                                     {"seiler-12289", "ntt"},
                                     {"seiler-12289", "intt"},
                                     {"longa-naehrig", "ntt"},
                                     {"longa-naehrig", "intt"}}) {
    const Opened opened(paper(name));
    const Prices prices(opened->arithmetic, x86::avx2());
    for (Machine machine : {Machine::Scalar, Machine::Vector})
      EXPECT_LE(costOf(opened.place(kernel, machine), prices),
                costOf(opened.place(kernel + "_by_hand", machine), prices))
          << name << " " << kernel;
  }
}

} // namespace
} // namespace bfly::test
