// The derived meaning of the prelude's routines, against running them one input at a time.

#include "Support.h"

#include "ir/Modular.h"

#include <gtest/gtest.h>

#include <random>

namespace bfly::test {
namespace {

class Prelude : public testing::TestWithParam<int64_t> {
protected:
  int64_t within(Interval range) {
    return range.lo + static_cast<int64_t>(random() % range.size());
  }
  Interval partOf(Interval range) {
    int64_t a = within(range), b = within(range);
    return {std::min(a, b), std::max(a, b)};
  }

  void expectExact(const UnaryFunction &function, int64_t factor) {
    const Interval domain = function.domain();
    std::vector<int64_t> results;
    for (int64_t x = domain.lo; x <= domain.hi; ++x) {
      results.push_back(function(x));
      ASSERT_EQ((results.back() - factor * x) % q, 0) << "x = " << x;
    }
    for (int round = 0; round < 40; ++round) {
      Interval part = round == 0 ? domain : partOf(domain);
      auto [lo, hi] = std::minmax_element(results.begin() + (part.lo - domain.lo),
                                          results.begin() + (part.hi - domain.lo) + 1);
      ASSERT_EQ(toString(function.image(part)), toString(Interval{*lo, *hi})) << toString(part);
    }
  }

  const int64_t q = GetParam();
  Opened opened{lazyContract(q, 2, 1)};
  std::mt19937 random;
};

TEST_P(Prelude, EveryReducerIsRightOnEveryInput) {
  int checked = 0;
  for (RoutineId id : opened->arithmetic.eligible(RoutineKind::Reducer))
    for (int64_t low : {int64_t{1}, -q / 2, 65536 - q}) {
      SCOPED_TRACE(opened->program.routines[id].name + ", low = " + std::to_string(low));
      if (const UnaryFunction *function = take(opened->arithmetic.unary(id, low))) {
        expectExact(*function, 1);
        ++checked;
      }
    }
  EXPECT_GE(checked, 12);
}

TEST_P(Prelude, EachTwiddleHasItsOwnExactRange) {
  for (RoutineId id : opened->arithmetic.eligible(RoutineKind::Multiplier))
    for (int64_t w : {int64_t{1}, q - 1, within({0, q - 1}), within({0, q - 1})}) {
      SCOPED_TRACE(opened->program.routines[id].name + ", w = " + std::to_string(w));
      expectExact(*take(opened->arithmetic.unary(id, w)), w);
    }
}

TEST_P(Prelude, AlgebraBoundsEveryResultOfTwoWords) {
  for (RoutineKind kind : {RoutineKind::Product, RoutineKind::Adder, RoutineKind::Subtractor})
    for (RoutineId id : opened->arithmetic.eligible(kind)) {
      SCOPED_TRACE(opened->program.routines[id].name);
      const BinaryFunction &function = *take(opened->arithmetic.binary(id));
      for (int round = 0; round < 200; ++round) {
        Interval as = round ? partOf(function.domain(0)) : function.domain(0);
        Interval bs = round ? partOf(function.domain(1)) : function.domain(1);
        Interval bound = function.image(as, bs);
        for (int64_t a : {as.lo, as.hi, within(as)})
          for (int64_t b : {bs.lo, bs.hi, within(bs)}) {
            int64_t exact = kind == RoutineKind::Product ? a * b * function.factor()
                            : kind == RoutineKind::Adder ? a + b
                                                         : a - b;
            ASSERT_TRUE(bound.contains(function(a, b))) << a << ", " << b;
            ASSERT_EQ((function(a, b) - exact) % q, 0) << a << ", " << b;
          }
      }
    }
}

INSTANTIATE_TEST_SUITE_P(, Prelude,
                         testing::Values(2, 3, 5, 359, 3329, 12289, 21841, 32749, 32771, 65521),
                         testing::PrintToStringParamName());

const UnaryFunction &reducerNamed(const Opened &opened, llvm::StringRef name) {
  for (RoutineId id : opened->arithmetic.eligible(RoutineKind::Reducer))
    if (opened->program.routines[id].name == name)
      return *take(opened->arithmetic.unary(id, 0));
  throw std::runtime_error("no such reducer");
}

TEST(Reducers, RoughDependsOnThePrime) {
  for (auto [q, bound] : {std::pair(3329, 2160), {7681, 5629}, {12289, 9560}}) {
    Opened opened(lazyContract(q, 2, 1));
    EXPECT_EQ(reducerNamed(opened, "rough").image({INT16_MIN, INT16_MAX}).magnitude(), bound);
  }
}

TEST(Reducers, ConditionalSubtractionSendsQToZero) {
  Opened opened(lazyContract(3329, 2, 1));
  EXPECT_EQ(reducerNamed(opened, "sub_q")(3329), 0);
  EXPECT_EQ(reducerNamed(opened, "sub_q")(3328), 3328);
  EXPECT_EQ(reducerNamed(opened, "add_q")(-3329), 0);
}

TEST(Modular, FindsTheRootsOfTheStandards) {
  EXPECT_EQ(leastRoot(256, 3329), 17);
  EXPECT_EQ(leastRoot(2048, 12289), 7);
  EXPECT_EQ(orderMod(426, 64513), 512);
  EXPECT_EQ(invMod(128, 3329), 3303);
}

} // namespace
} // namespace bfly::test
