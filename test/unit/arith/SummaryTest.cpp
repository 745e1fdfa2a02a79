// Summaries of routines that are built by hand, with three inputs or with words of two widths.

#include "Support.h"

#include "ir/Modular.h"

#include <gtest/gtest.h>

namespace bfly::test {
namespace {

constexpr int64_t q = 3329;
constexpr WordType narrow{16}, wide{32};

class ByHand : public testing::Test {
protected:
  unsigned append(WordNode node) {
    routine.nodes.push_back(std::move(node));
    return routine.nodes.size() - 1;
  }
  unsigned input(WordType type, Interval domain) {
    const unsigned position = routine.inputs.size();
    routine.inputs.push_back(
        {"x", type, {routine.formula.literal(domain.lo), routine.formula.literal(domain.hi)}});
    return append({.kind = WordNode::Input, .type = type, .input = position});
  }
  unsigned constant(WordType type, int64_t value) {
    return append(
        {.kind = WordNode::Constant, .type = type, .constant = routine.formula.literal(value)});
  }
  unsigned apply(WordType type, WordOp op, unsigned a, unsigned b) {
    return append({.kind = WordNode::Operation, .type = type, .op = op, .operands = {a, b}});
  }

  /// Montgomery's reduction of a double word, as the reference code of ML-KEM has it.
  void reduceToNarrow(unsigned x, int64_t inverse) {
    const unsigned t = apply(narrow, WordOp::MulLow, x, constant(narrow, inverse));
    const unsigned multiple = apply(wide, WordOp::MulLow, t, constant(wide, q));
    const unsigned exact = apply(wide, WordOp::Sub, x, multiple);
    const unsigned high = apply(wide, WordOp::ShiftRightSigned, exact, constant(wide, 16));
    apply(narrow, WordOp::Add, high, constant(narrow, 0));
  }

  llvm::Expected<Summary> derive(RoutineKind kind) {
    routine.kind = kind;
    return Summary::derive(take(instantiate(routine, 0)), q);
  }

  Routine routine;
};

TEST_F(ByHand, ThreeWordsAddUpInADoubleWord) {
  const unsigned a = input(narrow, narrow.signedRange()), b = input(narrow, narrow.signedRange()),
                 c = input(narrow, narrow.signedRange());
  apply(wide, WordOp::Add, apply(wide, WordOp::Add, a, b), c);
  const Summary sum = take(derive(RoutineKind::Adder));
  EXPECT_EQ(sum(30000, 30000, -1), 59999);
  EXPECT_EQ(toString(sum.image({{-5, 30000}, {0, 30000}, {-32768, 7}})), "-32773..60007");
}

TEST_F(ByHand, AProductGoesThroughADoubleWord) {
  const unsigned a = input(narrow, narrow.signedRange()), b = input(narrow, {-q, q});
  reduceToNarrow(apply(wide, WordOp::MulLow, a, b), 62209);
  const Summary product = take(derive(RoutineKind::Product));
  EXPECT_EQ(mulMod(product.factor(), 65536, q), 1);
  const Interval results = product.image({narrow.signedRange(), {-q, q}});
  EXPECT_LE(results.magnitude(), q);
  for (const int64_t x : {-32768, -1, 0, 1729, 32767})
    for (const int64_t y : {-q, 1 - q, int64_t{1}, q - 1}) {
      EXPECT_TRUE(results.contains(product(x, y)));
      EXPECT_EQ((product(x, y) * 65536 - x * y) % q, 0);
    }
}

TEST_F(ByHand, AWrongInverseIsRefuted) {
  const unsigned a = input(narrow, narrow.signedRange()), b = input(narrow, {-q, q});
  reduceToNarrow(apply(wide, WordOp::MulLow, a, b), 62207);
  EXPECT_TRUE(llvm::errorToBool(derive(RoutineKind::Product).takeError()));
}

} // namespace
} // namespace bfly::test
