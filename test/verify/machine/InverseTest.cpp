// Inverses and their flag, in leaves of degree 1 and 2.

#include "Kernel.h"

#include "llvm/Support/FormatVariadic.h"

#include <bit>

namespace bfly::verify::test {
namespace {

using llvm::formatv;

/// For q up to 181, where a product of two reduced words fits a word.
class Builder {
public:
  explicit Builder(int q) : q(q) {}

  std::string let(const std::string &expression) {
    const std::string name = formatv("%v{0}", count++);
    body += name + " = " + expression + "\n";
    return name;
  }
  /// Takes an unsigned word into 0..q - 1.
  std::string reduce(const std::string &x) {
    const std::string multiple =
        let(formatv("mul V {0}, #{1}", let(formatv("mulhu {0}, #{1}", x, 65536 / q)), q));
    const std::string rest = let("sub V " + x + ", " + multiple);
    return let("minu " + rest + ", " + let(formatv("sub V {0}, #{1}", rest, q)));
  }
  std::string multiply(const std::string &x, const std::string &y) {
    return reduce(let("mul V " + x + ", " + y));
  }
  std::string power(const std::string &x, unsigned exponent) {
    std::string result = x;
    for (int bit = std::bit_width(exponent) - 1; bit-- > 0;) {
      result = multiply(result, result);
      if (exponent >> bit & 1)
        result = multiply(result, x);
    }
    return result;
  }
  /// Repeats the given two lanes.
  std::string pick(const std::string &x, const std::string &y, int first, int second) {
    const std::string pair = formatv("i32 {0}, i32 {1}", first, second);
    return let(formatv("shufflevector V {0}, V {1}, <8 x i32> <{2}, {2}, {2}, {2}>", x, y, pair));
  }

  Kernel kernel(const std::string &result, const std::string &tested,
                const std::string &of = R"(!"a")") const {
    return {
        q,
        span(0, q - 1),
        "",
        span(0, q - 1),
        1,
        formatv(R"(!{{!"inverse", {0}, !"levels", i64 {1}, !"root", i64 {2}})", of, q % 2, q - 1),
        body + "%r = bitcast V " + result + " to V",
        16,
        false,
        tested};
  }

private:
  int q;
  int count = 0;
  std::string body;
};

TEST(Inverse, IsThePowerQMinus2AndNoOther) {
  for (const int q : {3, 5, 7, 181})
    for (const int exponent : {q - 2, q - 1, q + 1}) {
      Builder code(q);
      const std::string x = code.pick("%x", "%x", 0, 1);
      const std::string text = code.kernel(code.power(x, exponent), x).text();
      EXPECT_TRUE(is(exponent == q - 2 ? Verdict::Proved : Verdict::Refuted, text, ""))
          << q << ", " << exponent;
    }
}

TEST(Inverse, OfASquareOrAMultipleIsFound) {
  Builder code(181);
  const std::string x = code.pick("%x", "%x", 0, 1);
  const std::string square = code.multiply(x, x);
  const std::string inverse = code.power(square, 179);
  EXPECT_TRUE(isProved(code.kernel(inverse, square, R"(!{!"*", !"a", !"a"})").text()));
  const std::string fifth = code.power(code.multiply(x, "#5"), 179);
  const std::string whole = code.multiply(fifth, "#5");
  EXPECT_TRUE(isProved(code.kernel(whole, x).text()));
  EXPECT_TRUE(is(Verdict::Refuted, code.kernel(fifth, x).text(), "should be"));
}

TEST(Inverse, TheFlagTestsEveryNormAndNothingElse) {
  Builder code(13);
  const std::string x = code.pick("%x", "%x", 0, 1);
  const std::string inverse = code.power(x, 11);
  auto testing = [&](const std::string &tested) { return code.kernel(inverse, tested).text(); };
  EXPECT_TRUE(isProved(testing(x)));
  const std::string padded = code.let("shufflevector V %x, V #7, <8 x i32> <i32 0, i32 1, i32 8, "
                                      "i32 8, i32 8, i32 8, i32 8, i32 8>");
  EXPECT_TRUE(isProved(testing(padded)));
  EXPECT_TRUE(
      is(Verdict::Refuted, testing(code.pick("%x", "%x", 0, 0)), "the flag is 0 and should be 1"));
  EXPECT_TRUE(is(Verdict::Refuted, testing("%x"), "the flag is 1 and should be 0"));
  // A norm that may be q is congruent to 0 without being 0.
  EXPECT_TRUE(is(Verdict::Refuted, testing(code.let("sub V #13, " + x)), "the flag is 0"));
  const std::string extra = code.reduce(code.let("add V " + x + ", #1"));
  EXPECT_TRUE(is(Verdict::Refuted, testing(code.let("minu " + x + ", " + extra)), "the flag is 1"));
  EXPECT_TRUE(isRejected(replaced(testing(x), "icmp eq", "icmp ne"), "refused"));
  EXPECT_TRUE(isRejected(replaced(testing(x), "ret i32 %flag", "ret i32 0"), "refused"));
  EXPECT_TRUE(isRejected(replaced(testing(x), "reduce.umin", "reduce.umax"), "refused"));
}

/// Both leaves share one power, as 1/a = b/(a b).
struct Shared {
  std::string guard = "#1";
  unsigned exponent = 11;
  /// The lanes of the norms that clear the results, and the word that they must exceed.
  std::pair<int, int> tested{0, 1};
  std::string least = "#0";

  std::string text() const {
    Builder code(13);
    const std::string x = code.pick("%x", "%x", 0, 1),
                      guarded = code.let("maxu " + x + ", " + guard);
    const std::string other = code.pick(guarded, guarded, 1, 0);
    const std::string inverse =
        code.multiply(other, code.power(code.multiply(guarded, other), exponent));
    const std::string norms = code.pick(x, x, tested.first, tested.second);
    const std::string mask =
        code.let("sext <8 x i1> " + code.let("icmp sgt V " + norms + ", " + least) + " to V");
    return code.kernel(code.let("and V " + inverse + ", " + mask), x).text();
  }
};

TEST(Inverse, MayBeSharedIfNoZeroCanSpoilIt) {
  EXPECT_TRUE(isProved(Shared{}.text()));
  // Mod 13, the power 23 is the inverse too.
  EXPECT_TRUE(isProved(Shared{.exponent = 23}.text()));
  for (const Shared &wrong :
       {Shared{.guard = "#0"}, Shared{.guard = "#2"}, Shared{.exponent = 12},
        Shared{.tested = {1, 0}}, Shared{.least = "#-1"}, Shared{.least = "#1"}})
    EXPECT_TRUE(is(Verdict::Refuted, wrong.text(), "should be"));
}

/// Mod x^2 - 1 with no levels, the inverse is (a0 - a1 x) / (a0^2 - a1^2).
std::string quadratic(int q, int normSign, int adjugateSign, unsigned exponent) {
  Builder code(q);
  const std::string squares = code.multiply("%x", "%x");
  const std::string second =
      code.multiply(code.pick(squares, squares, 1, 1), formatv("#{0}", (q + normSign) % q));
  const std::string norm =
      code.reduce(code.let("add V " + code.pick(squares, squares, 0, 0) + ", " + second));
  const std::string adjugate =
      code.pick("%x", code.multiply("%x", formatv("#{0}", (q + adjugateSign) % q)), 0, 9);
  std::string text = code.kernel(code.multiply(adjugate, code.power(norm, exponent)), norm).text();
  for (int basis = 0; basis < 3 && q != 2; ++basis)
    text = replaced(text, R"("levels", i64 1)", R"("levels", i64 0)");
  return text;
}

TEST(Inverse, IsTheAdjugateOverTheNorm) {
  for (const int q : {2, 3, 5, 7, 179})
    EXPECT_TRUE(isProved(quadratic(q, -1, -1, std::max(q - 2, 1)))) << q;
  for (const int q : {3, 5, 179}) {
    EXPECT_TRUE(is(Verdict::Refuted, quadratic(q, 1, -1, q - 2), "should be")) << q;
    EXPECT_TRUE(is(Verdict::Refuted, quadratic(q, -1, 1, q - 2), "should be")) << q;
  }
}

TEST(Inverse, NeedsAFlagAndSmallLeaves) {
  Kernel kernel = Builder(3).kernel("%x", "");
  EXPECT_TRUE(isRejected(kernel.text(), "must return i32"));
  kernel.function = replaced(kernel.function, R"("levels", i64 1)", R"("levels", i64 0)");
  EXPECT_TRUE(
      failsWith(replaced(kernel.text(), R"("n", i64 2)", R"("n", i64 6)"), "degree 1 to 4"));
}

} // namespace
} // namespace bfly::verify::test
