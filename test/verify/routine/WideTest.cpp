// Routines on 32-bit words, which are proved by algebra.

#include "Kernel.h"

#include "verify/spec/Field.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly::verify::test {
namespace {

using llvm::formatv;

constexpr int64_t wordCount = int64_t{1} << 32;
const std::string anySigned = span(INT32_MIN, INT32_MAX);
const std::string anyUnsigned = span(0, UINT32_MAX);

/// A kernel that claims out = scale * a, or scale * a * b.
Kernel wide(int q, int64_t scale, const std::string &body, const std::string &a,
            const std::string &b = "") {
  return {
      q,    a, b, anySigned, int(Field{uint32_t(q)}.reduce(scale)), b.empty() ? R"(!"a")" : product,
      body, 32};
}

int64_t overWordCount(int q) { return Field{uint32_t(q)}.inverse(wordCount % q); }

TEST(Wide, ConditionalCorrectionsAreExact) {
  constexpr int q = 1073479681;
  for (const char *body : {"%s = add V %x, #{0}\n %r = minu %x, %s",
                           "%s = ashr V %x, #31\n %m = and V %s, #{0}\n %r = add V %x, %m",
                           "%c = icmp slt V %x, #0\n %s = sext <8 x i1> %c to V\n"
                           "%m = and V %s, #{0}\n %r = add V %m, %x"}) {
    Kernel kernel = wide(q, 1, formatv(body, q), span(-q, q - 1));
    expectExactRange(kernel, 0, q - 1);
    kernel.out = span(0, q - 1);
    kernel.a = span(-q - 1, q - 1);
    EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "at its least"));
  }
}

TEST(Wide, SumsMustFitAWord) {
  Kernel kernel{
      8380417, span(0, INT32_MAX), span(0, wordCount / 2), "", 1, sum, "%r = add V %x, %y", 32};
  expectExactRange(kernel, 0, UINT32_MAX);
  kernel.a = kernel.b;
  kernel.out = anyUnsigned;
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "at its greatest"));
}

TEST(Wide, AShiftReducesEveryWord) {
  // x - q (x >> 23) is 8191 (x >> 23) plus the low 23 bits, bounded through x / 2^23.
  const Kernel kernel = wide(
      8380417, 1, "%h = ashr V %x, #23\n %m = mul V %h, #8380417\n %r = sub V %x, %m", anySigned);
  expectExactRange(kernel, -2096896, 10477312);
}

std::string montgomery(int q, const std::string &high) {
  return formatv("%c = mul V %y, #{0}\n %t = mul V %x, %c\n %h = {2} %x, %y\n %u = {2} %t, #{1}\n"
                 "%r = sub V %h, %u",
                 inverseMod(q, 32), q, high);
}

TEST(Wide, MontgomeryProductsHaveTheIntervalBound) {
  for (const int64_t q : {12289, 8380417, 1073741789}) {
    const Kernel kernel =
        wide(q, overWordCount(q), montgomery(q, "mulhi"), anySigned, span(0, q - 1));
    expectExactRange(kernel, (INT32_MIN * (q - 1) - INT32_MAX * q) / wordCount,
                     (INT32_MAX * (q - 1) - INT32_MIN * q) / wordCount);
    expectExactRange(wide(q, overWordCount(q), montgomery(q, "mulhu"), anyUnsigned, span(0, q - 1)),
                     1 - q, q - 2);
    EXPECT_TRUE(isProved(wide(q, overWordCount(q), montgomery(q, "mulhu"), "0 3", "0 1").text()));
    EXPECT_TRUE(
        is(Verdict::Refuted,
           wide(q, overWordCount(q), montgomery(q + 2, "mulhi"), anySigned, span(0, q - 1)).text(),
           "should be"));
  }
}

TEST(Wide, EvenAndOddLanesMayBeMultipliedApart) {
  auto evenProduct = [](const char *result, const char *x, const char *y) {
    std::string lines;
    for (const auto &[name, operand] : {std::pair{"x", x}, {"y", y}})
      lines += formatv("{0}.{1}0 = bitcast V {2} to <4 x i64>\n"
                       "{0}.{1}1 = shl <4 x i64> {0}.{1}0, splat (i64 32)\n"
                       "{0}.{1} = ashr exact <4 x i64> {0}.{1}1, splat (i64 32)\n",
                       result, name, operand);
    return lines +
           formatv("{0}.p = mul nsw <4 x i64> {0}.x, {0}.y\n {0} = bitcast <4 x i64> {0}.p to V\n",
                   result)
               .str();
  };
  auto half = [&](const std::string &name, const char *x, const char *y) {
    const std::string p = name + "p", t = name + "t", u = name + "u";
    return evenProduct(p.c_str(), x, y) + evenProduct(t.c_str(), p.c_str(), "#58728449") +
           evenProduct(u.c_str(), t.c_str(), "#8380417") + name + " = sub V " + p + ", " + u + "\n";
  };
  const std::string odd =
      ", V poison, <8 x i32> <i32 1, i32 1, i32 3, i32 3, i32 5, i32 5, i32 7, i32 7>\n";
  Kernel kernel = wide(8380417, overWordCount(8380417),
                       "%xo = shufflevector V %x" + odd + "%yo = shufflevector V %y" + odd +
                           half("%e", "%x", "%y") + half("%o", "%xo", "%yo") +
                           "%r = shufflevector V %e, V %o, <8 x i32> <i32 1, i32 9, i32 3, i32 11, "
                           "i32 5, i32 13, i32 7, i32 15>",
                       anySigned, "0 8380416");
  expectExactRange(kernel, -8380416, 8380416);
  EXPECT_TRUE(
      is(Verdict::Refuted, replaced(kernel.text(), "i32 1, i32 9", "i32 1, i32 8"), "word 1"));
}

TEST(Wide, ShoupsProductStaysBelowTwiceQ) {
  constexpr int64_t q = 1073479681, w = 123456789;
  const std::string body =
      "%h = mulhu %x, #{0}\n %m = mul V %h, #{1}\n %l = mul V %x, #{2}\n %r = sub V %l, %m";
  Kernel kernel = wide(q, w, formatv(body.c_str(), w * wordCount / q, q, w), anyUnsigned);
  kernel.out = span(0, 2 * q - 1);
  EXPECT_TRUE(isProved(kernel.text()));
  kernel.body = formatv(body.c_str(), w * wordCount / q + 1, q, w);
  EXPECT_TRUE(isRejected(kernel.text()));
}

TEST(Wide, ModifiedPlantardIsExactWithinItsLimit) {
  constexpr int64_t q = 12289;
  const std::string body = formatv("%c = mul V %y, #{0}\n %t = mul V %x, %c\n %h = lshr V %t, #16\n"
                                   "%u = add V %h, #1\n %m = mul V %u, #{1}\n %r = lshr V %m, #16",
                                   inverseMod(q, 32), q);
  Kernel kernel = wide(q, -overWordCount(q), body, span(0, 16 * q), span(0, q - 1));
  expectExactRange(kernel, 0, q - 1);
  kernel.a = span(0, 32 * q);
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "should be"));
}

TEST(Wide, PlantardOnDoubleWordsTakesEveryWord) {
  constexpr uint64_t q = 8380417, w = 1753;
  const Field field{q};
  const uint64_t c = (q - field.multiply(w, field.power(2, 64))) * inverseMod(q, 64);
  Kernel kernel = wide(q, w,
                       formatv("%h = mulhu %x, #{0}\n %l = mul V %x, #{1}\n %t = add V %h, %l\n"
                               "%u = add V %t, #1\n %r = mulhu %u, #{2}",
                               c % wordCount, c >> 32, q),
                       anyUnsigned);
  expectExactRange(kernel, 0, q - 1);
  kernel.body = replaced(kernel.body, "%t, #1", "%t, #0");
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "should be"));
}

TEST(Wide, KRedLeavesItsFactor) {
  const std::string halves = "%l = mul V %x, %y\n %h = mulhi %x, %y\n %c0 = and V %l, #4095\n";
  const std::string once = halves + "%u = shl V %h, #20\n %v = lshr V %l, #12\n %c1 = or V %u, %v\n"
                                    "%k = mul V %c0, #3\n %r = sub V %k, %c1";
  const std::string twice = halves +
                            "%s = lshr V %l, #12\n %c1 = and V %s, #4095\n %u = shl V %h, #8\n"
                            "%v = lshr V %l, #24\n %c2 = add V %u, %v\n %k = mul V %c0, #9\n"
                            "%m = mul V %c1, #3\n %d = sub V %k, %m\n %r = add V %d, %c2";
  expectExactRange(wide(12289, 3, once, "-268435456 268435456", "0 4096"), -268435456, 268447741);
  EXPECT_TRUE(isProved(wide(12289, 9, twice, anySigned, "0 12288").text()));
  EXPECT_TRUE(
      is(Verdict::Refuted, wide(12289, 3, twice, anySigned, "0 12288").text(), "should be"));
  // The upper digit no longer fits a word.
  EXPECT_TRUE(is(Verdict::Refuted, wide(12289, 3, once, anySigned, "0 12288").text(), "should be"));
}

TEST(Wide, KRedTakesEveryKindOfConstant) {
  for (const int s : {0, 1, -1, 2, 2048, 4096, 4097, 8192, 12288})
    for (const char *a : {"-70000 70000", "-500000 500000", "0 500000", "-3 3"}) {
      const std::string body =
          formatv("%l = mul V %x, #{0}\n %c0 = and V %l, #4095\n %k = mul V %c0, #3\n"
                  "%h = mulhi %x, #{0}\n %u = shl V %h, #20\n %v = lshr V %l, #12\n"
                  "%c1 = add V %u, %v\n %r = sub V %k, %c1",
                  s);
      Kernel kernel = wide(12289, 1, body, a);
      kernel.function = formatv(R"(!{{!"times", i64 {0}, !"a"})", 3 * s);
      kernel.out = "-1600000 1600000";
      EXPECT_TRUE(isProved(kernel.text())) << s << " on " << a;
    }
}

TEST(Wide, AFermatPrimeReducesByHalves) {
  expectExactRange(wide(65537, 1, "%l = and V %x, #65535\n %h = lshr V %x, #16\n %r = sub V %l, %h",
                        anyUnsigned),
                   -65535, 65535);
}

} // namespace
} // namespace bfly::verify::test
