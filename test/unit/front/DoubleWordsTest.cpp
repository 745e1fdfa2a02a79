// The operators of a routine, against the same expressions in C++.

#include "Support.h"

#include "dsl/Parse.h"
#include "front/Elaborate.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <random>

namespace bfly::test {
namespace {

using Wide = __int128;

/// A random expression in a, a signed word, and b, an unsigned one, with its true value for some of
/// each. None of its parts outgrows a signed double word.
class Drawer {
public:
  static constexpr size_t cases = 64;
  struct Expression {
    std::string text;
    std::array<Wide, cases> values;
    /// No value can be greater in magnitude.
    Wide bound;
  };

  explicit Drawer(WordType word) : word(word) {
    for (size_t k = 0; k < cases; ++k) {
      a.values[k] = within(word.signedRange());
      b.values[k] = within(word.unsignedRange());
    }
  }

  Expression draw(int depth) {
    if (depth == 0) {
      Expression constant{"", {}, Wide{1} << random() % (2 * word.bits - 2)};
      constant.bound += random() % 2 * (random() % constant.bound);
      constant.values.fill(constant.bound);
      constant.text = toString(constant.bound);
      return std::array{a, b, constant}[random() % 3];
    }
    const Expression x = draw(depth - 1), y = draw(random() % depth);
    const unsigned distance = random() % (2 * word.bits - 1);
    Expression result = x;
    auto set = [&](const std::string &rest, Wide bound, auto compute) {
      if (bound >= Wide{1} << (2 * word.bits - 1))
        return;
      result = {"(" + x.text + rest + ")", {}, bound};
      for (size_t k = 0; k < cases; ++k)
        result.values[k] = compute(x.values[k], y.values[k]);
    };
    const std::string by = std::to_string(distance);
    switch (random() % 5) {
    case 0:
      set(" + " + y.text, x.bound + y.bound, std::plus());
      break;
    case 1:
      set(" - " + y.text, x.bound + y.bound, std::minus());
      break;
    case 2:
      set(" * " + y.text, x.bound * y.bound, std::multiplies());
      break;
    case 3:
      set(" << " + by, x.bound << distance, [&](Wide value, Wide) { return value << distance; });
      break;
    default:
      set(" >> " + by, (x.bound >> distance) + 1,
          [&](Wide value, Wide) { return value >> distance; });
    }
    return result;
  }

  const WordType word;
  Expression a{"a", {}, word.modulus() / 2}, b{"b", {}, word.modulus() - 1};

private:
  int64_t within(Interval range) {
    return std::array{range.lo, range.hi,
                      range.lo + static_cast<int64_t>(
                                     random() % range.size())}[std::min<size_t>(random() % 5, 2)];
  }

  std::mt19937_64 random;
};

TEST(DoubleWords, BothWordsOfEveryExpressionAreRight) {
  for (const unsigned bits : {16, 32}) {
    Drawer drawer({bits});
    std::vector<Drawer::Expression> expressions;
    std::string text = "word " + std::to_string(bits) + "; ring R = Z(17)[x] / (x^2 + 1);";
    for (int k = 0; k < 120; ++k) {
      const std::string &drawn = expressions.emplace_back(drawer.draw(1 + k % 4)).text;
      for (const std::string half : {"low", "high"})
        text += llvm::formatv("adder {0}{1}(a, b in 0..2^bits - 1) = {0}({2});", half, k, drawn);
    }
    // The routines are no adders, so they are built but not checked.
    Session session;
    const syntax::File file = take(parse(take(session.sources.add("drawn", text))));
    const Program program = take(elaborate(*take(parsePrelude(session)), file));
    const auto routines = llvm::ArrayRef(program.routines).take_back(2 * expressions.size());
    for (auto [number, routine] : llvm::enumerate(routines)) {
      const Drawer::Expression &expression = expressions[number / 2];
      const Instance instance = take(instantiate(routine, 0));
      for (auto [a, b, value] : llvm::zip(drawer.a.values, drawer.b.values, expression.values))
        ASSERT_EQ(evaluate(instance, {static_cast<int64_t>(a), static_cast<int64_t>(b)}),
                  drawer.word.read(static_cast<int64_t>(value >> (number % 2 * bits)), 0))
            << routine.name << " of " << expression.text << " for " << toString(a) << ", "
            << toString(b);
    }
  }
}

} // namespace
} // namespace bfly::test
