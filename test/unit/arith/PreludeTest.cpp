// The derived meaning of the prelude's routines, against running them one input at a time.

#include "Support.h"

#include "ir/Modular.h"

#include <gtest/gtest.h>

#include <random>

namespace bfly::test {
namespace {

struct Width {
  unsigned bits;
  int64_t q;
};

class Prelude : public testing::TestWithParam<Width> {
protected:
  int64_t within(Interval range) {
    return range.lo + static_cast<int64_t>(random() % range.size());
  }
  Interval partOf(Interval range) {
    int64_t a = within(range), b = within(range);
    return {std::min(a, b), std::max(a, b)};
  }

  void expectExact(const Summary &function, int64_t factor) {
    const Interval domain = function.domain();
    std::vector<int64_t> results;
    for (int64_t x = domain.lo; x <= domain.hi; ++x) {
      results.push_back(function(x));
      ASSERT_EQ((results.back() - factor * x) % q, 0) << "x = " << x;
    }
    for (int round = 0; round < (bits == 16 ? 20 : 1); ++round) {
      Interval part = round == 0 ? domain : partOf(domain);
      auto [lo, hi] = std::minmax_element(results.begin() + (part.lo - domain.lo),
                                          results.begin() + (part.hi - domain.lo) + 1);
      ASSERT_EQ(toString(function.image(part)), toString(Interval{*lo, *hi})) << toString(part);
    }
  }

  /// Multiples of q and their neighbours are where a quotient is most nearly wrong.
  void expectBounded(const Summary &function, int64_t factor) {
    for (int round = 0; round < 300; ++round) {
      const Interval part = round == 0 ? function.domain() : partOf(function.domain());
      const Interval bound = function.image(part);
      const int64_t multiple = within(part) / q * q;
      for (int64_t x : {part.lo, part.hi, within(part), multiple - 1, multiple, multiple + 1}) {
        x = std::clamp(x, part.lo, part.hi);
        ASSERT_TRUE(bound.contains(function(x))) << "x = " << x;
        ASSERT_EQ((function(x) - factor * x) % q, 0) << "x = " << x;
      }
    }
  }

  /// Only its `where` clause may keep a routine from a constant.
  const Summary *derive(RoutineId id, int64_t constant) {
    const Routine &routine = opened->program.routines[id];
    const Summary *function = take(opened->arithmetic.summary(id, constant));
    EXPECT_EQ(function != nullptr, take(accepts(routine, constant)))
        << routine.name << " with " << constant;
    return function;
  }

  /// Returns how many routines accepted the constant.
  int checkAll(RoutineKind kind, int64_t constant, bool constantMatters = true) {
    int checked = 0;
    for (auto [id, routine] : llvm::enumerate(opened->program.routines)) {
      if (routine.kind != kind || routine.constantName.empty() == constantMatters)
        continue;
      SCOPED_TRACE(routine.name + " with " + std::to_string(constant));
      const Summary *function = derive(id, constant);
      if (!function)
        continue;
      const int64_t factor = kind == RoutineKind::Multiplier ? constant : routine.factor;
      if (bits <= 16)
        expectExact(*function, factor);
      else
        expectBounded(*function, factor);
      ++checked;
    }
    return checked;
  }

  const unsigned bits = GetParam().bits;
  const int64_t q = GetParam().q;
  Opened opened{preludeFor(bits, q)};
  std::mt19937_64 random;
};

TEST_P(Prelude, EveryReducerIsRight) {
  EXPECT_GE(checkAll(RoutineKind::Reducer, 0, false), 3);
  for (int64_t low : {int64_t{0}, int64_t{1}, -q / 2, (int64_t{1} << bits) - q})
    EXPECT_GE(checkAll(RoutineKind::Reducer, low), 1);
}

TEST_P(Prelude, EachTwiddleHasItsOwnRange) {
  for (int64_t w : {int64_t{0}, int64_t{1}, q - 1, within({0, q - 1})})
    EXPECT_GE(checkAll(RoutineKind::Multiplier, w), 1);
}

// Where a routine's own constant is 1, 2 or a power of two, words wrap rarely or not at all, and
// the algebra takes other paths.
TEST_P(Prelude, ConstantsThatBarelyWrapAreProvedToo) {
  const int64_t word = powMod(2, bits, q), k = (q - 1) >> llvm::countr_zero<uint64_t>(q - 1);
  for (int64_t unit : {int64_t{1}, invMod(word, q), invMod(word * word, q), k, k * k % q})
    for (int64_t m : {1, -1, 2, -2, 3, 4, 256, 4096, 65536})
      for (RoutineId id : opened->arithmetic.eligible(RoutineKind::Multiplier))
        derive(id, mulMod(unit, m, q));
}

TEST_P(Prelude, AlgebraBoundsEveryResultOfTwoWords) {
  for (RoutineKind kind : {RoutineKind::Product, RoutineKind::Adder, RoutineKind::Subtractor})
    for (RoutineId id : opened->arithmetic.eligible(kind)) {
      const auto variants = take(opened->arithmetic.variants(id));
      for (const Summary &function : llvm::make_pointee_range(variants)) {
        SCOPED_TRACE(opened->program.routines[id].name);
        for (int round = 0; round < 200; ++round) {
          Interval as = round ? partOf(function.domain(0)) : function.domain(0);
          Interval bs = round ? partOf(function.domain(1)) : function.domain(1);
          Interval bound = function.image({as, bs});
          for (int64_t a : {as.lo, as.hi, within(as)})
            for (int64_t b : {bs.lo, bs.hi, within(bs)}) {
              int64_t exact = kind == RoutineKind::Product ? a % q * b % q * function.factor()
                              : kind == RoutineKind::Adder ? a + b
                                                           : a - b;
              ASSERT_TRUE(bound.contains(function(a, b))) << a << ", " << b;
              ASSERT_EQ((function(a, b) - exact) % q, 0) << a << ", " << b;
            }
        }
      }
    }
}

constexpr Width widths[] = {{6, 13},     {6, 31},      {16, 2},       {16, 3},         {16, 4},
                            {16, 359},   {16, 3329},   {16, 7681},    {16, 8192},      {16, 12289},
                            {16, 21841}, {16, 32749},  {16, 32768},   {16, 32771},     {16, 65521},
                            {32, 2},     {32, 3},      {32, 5},       {32, 17},        {32, 12289},
                            {32, 65537}, {32, 786433}, {32, 8380417}, {32, 1073741789}};

INSTANTIATE_TEST_SUITE_P(, Prelude, testing::ValuesIn(widths), [](const auto &info) {
  return "q" + std::to_string(info.param.q) + "in" + std::to_string(info.param.bits);
});

// In 16 bits the truth is known, so this holds the algebra that 32-bit words rely on to it.
TEST(Algebra, ContainsWhatEnumerationFindsAndLittleMore) {
  const Opened opened(preludeFor(16, 3329));
  for (const char *name :
       {"rough", "rough_unsigned", "barrett_floor", "add_q", "mask_sub_q", "kred", "montgomery",
        "montgomery_lazy", "shoup", "shoup_signed", "plantard", "plantard_modified",
        "plantard_signed", "plantard_exact", "barrett_times", "rough_doubled"})
    for (int64_t w : {17, 1729, 3000}) {
      SCOPED_TRACE(name + (" with " + std::to_string(w)));
      const Summary &function = *take(opened->arithmetic.summary(opened.routine(name), w));
      const Proof proof = take(prove(function.instance(), 3329));
      const Interval truth = function.image(function.domain());
      const Interval bound = proof.image(function.domain());
      EXPECT_TRUE(proof.means == Proof::ByAlgebra);
      EXPECT_TRUE(bound.contains(truth));
      EXPECT_LT(bound.size() - truth.size(), 3329 / 8);
    }
}

TEST(Words, RowsAndSingleWordsAgreeOnEveryOperation) {
  for (const WordOpInfo &op : wordOps())
    for (Word constant : {0, 1, 7, 15, 3329, 32767, 32768, 65535}) {
      if (op.family == WordOpInfo::Shift && constant > 15)
        continue;
      Routine routine;
      routine.inputs = {{"x", {}}};
      routine.nodes = {{WordNode::Input, {}},
                       {WordNode::Constant, {}},
                       {.kind = WordNode::Operation, .type = {}, .op = op.op, .operands = {0, 1}}};
      const Instance instance{&routine, 0, {0, constant, 0}, {}, {}};
      for (auto [x, result] : llvm::enumerate(tabulate(instance, {0, 65535}, 0)))
        ASSERT_EQ(result, applyWordOp(op.op, {}, {static_cast<Word>(x), constant}))
            << op.name.str() << " of " << x;
    }
}

const Summary &reducerNamed(const Opened &opened, llvm::StringRef name) {
  return *take(opened->arithmetic.summary(opened.routine(name), 0));
}

TEST(Reducers, RoughDependsOnThePrime) {
  for (auto [q, bound] : {std::pair(3329, 2160), {7681, 5629}, {12289, 9560}}) {
    Opened opened(preludeFor(16, q));
    EXPECT_EQ(reducerNamed(opened, "rough").image({INT16_MIN, INT16_MAX}).magnitude(), bound);
  }
}

TEST(Reducers, ConditionalSubtractionSendsQToZero) {
  Opened opened(preludeFor(16, 3329));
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
