// The lower bound, against brute force on small kernels.

#include "Support.h"

#include "excess/place/Optimality.h"
#include "excess/place/Search.h"

#include "llvm/ADT/SetVector.h"

#include <gtest/gtest.h>

#include <random>

namespace bfly::test {
namespace {

/// The exact optimum, by trying every chain at every site. It shares only the ranges with the
/// bound.
class BruteForce {
public:
  BruteForce(Ranges &ranges, const Chains &chains) : ranges(ranges), chains(chains) {}

  /// Whether some sound placement costs at most so much. Worthless once it `hasGivenUp`.
  bool isAnyWithin(int64_t cost) {
    const std::optional<Fault> fault = ranges.settle();
    if (!fault || hasGivenUp())
      return true;
    for (const NodeId id : sitesBehind(fault->node))
      for (const RoutineId reducer : chains.reducers()) {
        Chain longer = ranges.chain(id);
        longer.push_back(reducer);
        const int64_t extra = chains.cost(id, longer) - chains.cost(id, ranges.chain(id));
        if (extra > cost)
          continue;
        const Ranges::Mark mark = ranges.mark();
        ranges.setChain(id, longer);
        ++tried;
        const bool found = isAnyWithin(cost - extra);
        ranges.rollBack(mark);
        if (found)
          return true;
      }
    return false;
  }
  bool hasGivenUp() const { return tried > 200'000; }

private:
  /// Only a longer chain at one of these can mend a fault of the node.
  std::vector<NodeId> sitesBehind(NodeId node) const {
    llvm::SetVector<NodeId> behind;
    behind.insert(node);
    for (size_t next = 0; next < behind.size(); ++next)
      for (const NodeId source : ranges.flow.sources(behind[next]))
        behind.insert(source);
    behind.remove_if([&](NodeId id) { return !ranges.flow.isSite(id); });
    return {behind.begin(), behind.end()};
  }

  Ranges &ranges;
  const Chains &chains;
  unsigned tried = 0;
};

/// A placed kernel's network and methods, with no reductions.
struct Bare {
  Bare(Opened &opened, const PlacedKernel &placed, Machine machine)
      : ranges(analyse(opened->arithmetic, placed)),
        chains(*ranges, opened->moduli.own().prices(x86::avx2()),
               machine == Machine::Scalar ? Objective::Count : Objective::Instructions) {
    for (NodeId id = 0; id < ranges->flow.size(); ++id)
      ranges->setChain(id, {});
    ranges->commit();
  }

  std::unique_ptr<Ranges> ranges;
  Chains chains;
};

/// A few sums and multiples, or a small transform, with inputs that nearly fill a word.
std::string drawProgram(std::mt19937 &random, unsigned n) {
  auto pick = [&](std::vector<std::string> options) { return options[random() % options.size()]; };
  auto input = [&] { return pick({"0..q - 1", "-q..q", "-2 * q..q", "0..2 * q", "any"}); };
  std::string text = "param q = " + pick({"3329", "7681", "10753", "12289", "15361"}) + ";";
  text += "ring Rq = Z(q)[x] / (x^" + std::to_string(n) + " + 1);";
  text += "basis Hat = split(Rq, levels 2);"
          "use montgomery, barrett, rough, add_q, sub_q;"
          "transform forward: Rq -> Hat { ct levels 0..1; }"
          "transform backward: Hat -> Rq { gs levels 1..0; }";
  const std::string output = pick({"any", "any", "-q..q", "0..2 * q", "0..q - 1"});
  const std::string first = input(), second = input();
  switch (random() % 3) {
  case 0:
    return text + "kernel k(a: Rq in " + first + ") -> Hat in " + output + " = forward(a);";
  case 1:
    return text + "kernel k(a: Hat in " + first + ") -> Rq in " + output + " = backward(a);";
  default:
    return text + "kernel k(a: Rq in " + first + ", b: Rq in " + second + ") -> Rq in " + output +
           " = " + pick({"a + b", "a - b + 1000 * a", "77 * a + 1234 * b - b", "a * x + b"}) + ";";
  }
}

class LowerBound : public testing::TestWithParam<std::pair<Machine, unsigned>> {};

TEST_P(LowerBound, NeverExceedsTheOptimumAndMostlyReachesIt) {
  const auto [machine, n] = GetParam();
  std::mt19937 random(n);
  unsigned checked = 0, reached = 0;
  for (unsigned draw = 0; draw < 24; ++draw) {
    const std::string text = drawProgram(random, n);
    SCOPED_TRACE(text);
    Opened opened(Source{text});
    const PlacedKernel placed = opened.place("k", machine);
    if (const size_t count = placed.placement.reductions.size(); count == 0 || count > 6)
      continue;
    // It starts from a wasteful placement, so that it cannot be right only by stopping there.
    Bare wasteful(opened, placed, machine), bare(opened, placed, machine);
    ASSERT_FALSE(placePlainly(*wasteful.ranges, wasteful.chains));
    const int64_t bound = std::max(boundCost(*wasteful.ranges, wasteful.chains, {.toBound = 1}),
                                   placed.placement.lowerBound * bare.chains.unit());

    BruteForce bruteForce(*bare.ranges, bare.chains);
    const bool isBeaten = bruteForce.isAnyWithin(bound - 1);
    if (bruteForce.hasGivenUp())
      continue;
    EXPECT_FALSE(isBeaten);
    ++checked;
    reached += bound == placed.placement.cost * bare.chains.unit();
  }
  EXPECT_GE(checked, 6U);
  EXPECT_GE(2 * reached, checked);
  std::printf("%u of %u bounds equal the optimum\n", reached, checked);
}

INSTANTIATE_TEST_SUITE_P(, LowerBound,
                         testing::Values(std::pair(Machine::Scalar, 4U),
                                         std::pair(Machine::Vector, 32U),
                                         std::pair(Machine::Vector, 64U)));

TEST(Optimality, TheSolverReplacesADearPlacement) {
  Opened opened(lazyContract(12289, 8, 12288));
  const PlacedKernel placed = opened.place("ntt", Machine::Scalar);
  Bare bare(opened, placed, Machine::Scalar);
  ASSERT_FALSE(placePlainly(*bare.ranges, bare.chains));
  const int64_t before = bare.chains.total();
  const int64_t bound = boundCost(*bare.ranges, bare.chains, {.toImprove = 3});
  EXPECT_FALSE(bare.ranges->settle());
  EXPECT_LT(bare.chains.total(), before);
  EXPECT_EQ(bare.chains.total(), bound);
}

// With products of width q, the sums need 16 + 3 + 1 + 1 reductions in each half of the array.
TEST(Optimality, MlKemsInverseNeeds42OnAScalarMachine) {
  Opened opened(lazyContract(3329, 256, 3329));
  const PlacedKernel placed = opened.place("intt", Machine::Scalar);
  auto ranges = analyse(opened->arithmetic, placed);
  Chains chains(*ranges, opened->moduli.own().prices(x86::avx2()), Objective::Count);
  EXPECT_EQ(boundCost(*ranges, chains, {.toBound = 2}), 42 * chains.unit());
  EXPECT_EQ(placed.placement.cost, 42);
}

} // namespace
} // namespace bfly::test
