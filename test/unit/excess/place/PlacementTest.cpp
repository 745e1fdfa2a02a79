// The analysis, and the quality of what the search finds.

#include "Support.h"

#include "excess/place/Place.h"
#include "excess/place/Search.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace bfly::test {
namespace {

const Prices &avx2Prices(const Opened &opened) { return opened->moduli.own().prices(x86::avx2()); }

struct PublishedCount {
  const char *kernel;
  int64_t q;
  unsigned n;
  int64_t bound;
  size_t reductions;
};

class PerCoefficient : public testing::TestWithParam<PublishedCount> {};

TEST_P(PerCoefficient, NeedsNoMoreThanTheManualSays) {
  const PublishedCount &row = GetParam();
  Opened opened(lazyContract(row.q, row.n, row.bound));
  PlacedKernel placed = opened.place(row.kernel, Machine::Scalar);
  EXPECT_EQ(placed.network->lanes, 1U);
  EXPECT_FALSE(placed.placement.methods.adder);
  EXPECT_GT(placed.placement.reductions.size(), 0U);
  EXPECT_LE(placed.placement.reductions.size(), row.reductions);
}

INSTANTIATE_TEST_SUITE_P(, PerCoefficient,
                         testing::Values(PublishedCount{"intt", 3329, 256, 3329, 42},
                                         PublishedCount{"ntt", 7681, 256, 7680, 12},
                                         PublishedCount{"intt", 7681, 256, 7680, 177},
                                         PublishedCount{"ntt", 12289, 1024, 12288, 637},
                                         PublishedCount{"intt", 12289, 1024, 12288, 1611}));

TEST(Placement, OneEarlyReductionReplacesSeveralLateOnes) {
  Opened opened(Source{take(writeProgram(lazyContract(12289, 256, 12288))) + "use montgomery;"});
  PlacedKernel placed = opened.place("intt");
  auto searched = analyse(opened->arithmetic, placed);
  auto greedy =
      take(Ranges::create(opened->arithmetic, *placed.kernel,
                          std::make_shared<Flow>(*placed.network), placed.placement.methods));
  Chains chains(*greedy, avx2Prices(opened), Objective::Instructions);
  ASSERT_FALSE(placeGreedily(*greedy, chains));
  prune(*greedy, chains);
  EXPECT_LT(Chains(*searched, avx2Prices(opened), Objective::Instructions).total(), chains.total());
}

std::set<std::string> routinesOf(const PlacedKernel &placed) {
  std::set<std::string> names;
  for (const std::optional<Method> &method : placed.placement.nodeMethods)
    if (method)
      names.insert(placed.program->routines[method->routine].name);
  return names;
}

TEST(Methods, OnlySmallInputsGetASingleMultiply) {
  const Opened small(lazyContract(3329, 256, 2)), large(lazyContract(3329, 256, 3328));
  EXPECT_TRUE(routinesOf(small.place("ntt")).contains("small_times"));
  EXPECT_FALSE(routinesOf(large.place("ntt")).contains("small_times"));
}

TEST(Methods, ADearerMultiplierMaySpareAReduction) {
  const Opened opened(Source{"ring Rq = Z(3329)[x] / (x^64 + 1);"
                             "kernel k(a: Rq in any) -> Rq in 0..q - 1 = 1000 * a;"});
  const PlacedKernel placed = opened.place("k");
  EXPECT_EQ(routinesOf(placed), std::set<std::string>{"plantard_exact"});
  EXPECT_TRUE(placed.placement.reductions.empty());
}

TEST(Methods, SubtractionAddsTheLeastMultipleThatWillDo) {
  const Opened opened(Source{"word 32; ring Rq = Z(12289)[x] / (x^8 + 1);"
                             "kernel k(a: Rq in 0..q - 1, b: Rq in 0..3 * q) -> Rq in 0..5 * q"
                             "  = a - b;"});
  const PlacedKernel placed = opened.place("k");
  ASSERT_EQ(routinesOf(placed), std::set<std::string>{"offset_sub"});
  for (const std::optional<Method> &method : placed.placement.nodeMethods)
    EXPECT_EQ(method.value_or(Method{0, 4}).constant, 4);
}

// The inverse has 1/n merged into some twiddles, whose bounds differ from the plain ones'.
TEST(Ranges, EveryConstantHasItsOwnBoundMergedOnesToo) {
  Opened opened(Source{take(writeProgram(lazyContract(3329, 64, 3329))) + "use montgomery;"});
  PlacedKernel placed = opened.place("intt");
  auto ranges = analyse(opened->arithmetic, placed);
  size_t lanes = 0;
  for (NodeId id = 0; id < ranges->flow.size(); ++id) {
    const Node &node = placed.network->nodes[id];
    for (unsigned e = 0; e < node.factors.size(); ++e, ++lanes) {
      const int64_t centred = (node.factors[e] * 65536 + 1664) % 3329 - 1664;
      Interval inputs = ranges->values(node.operands[0])[e], results = Interval::none();
      for (int64_t x = inputs.lo; x <= inputs.hi; ++x) {
        int64_t product = (x * centred - static_cast<int16_t>(x * centred * 62209) * 3329) / 65536;
        results = hull(results, {product, product});
      }
      ASSERT_EQ(toString(ranges->before({id, e})), toString(results));
    }
  }
  EXPECT_GT(lanes, 6U * 32);
}

TEST(Ranges, ChangesAndRollBacksLeaveWhatAFreshAnalysisFinds) {
  Opened opened(lazyContract(7681, 512, 7680));
  PlacedKernel placed = opened.place("intt");
  auto ranges = analyse(opened->arithmetic, placed);
  Chains chains(*ranges, avx2Prices(opened), Objective::Instructions);
  std::mt19937 random;
  int kept = 0, undone = 0;
  for (int round = 0; round < 300; ++round)
    if (NodeId id = random() % ranges->flow.size(); ranges->flow.isSite(id))
      ++(tryChain(*ranges, id, {chains.reducers()[random() % chains.reducers().size()]}) ? kept
                                                                                         : undone);
  EXPECT_GT(std::min(kept, undone), 10);

  placed.placement.chains = ranges->allChains();
  auto fresh = analyse(opened->arithmetic, placed);
  ASSERT_FALSE(fresh->settle());
  for (NodeId id = 0; id < ranges->flow.size(); ++id)
    ASSERT_TRUE(ranges->values(id).equals(fresh->values(id))) << "node " << id;
}

} // namespace
} // namespace bfly::test
