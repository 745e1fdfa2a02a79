// Each kind of routine is proved at its exact bound, and not one below it.

#include "Kernel.h"

#include "verify/spec/Field.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly::verify::test {
namespace {

using llvm::formatv;

int montgomeryScale(uint32_t q) { return Field{q}.inverse(65536 % q); }

const std::string rough = "%h = mulhrs %x, #10\n %m = mul V %h, #3329\n %r = sub V %x, %m";

TEST(Arithmetic, RoughReductionHasItsEnumeratedRange) {
  expectExactRange({.a = "-32768 32767", .body = rough}, -2160, 2160);
}

TEST(Arithmetic, ShiftAndAddReductionHasSeilersRange) {
  expectExactRange({.q = 7681,
                    .a = "-32768 32767",
                    .body = "%t = ashr V %x, #13\n %u = and V %x, #8191\n %v = sub V %u, %t\n"
                            "%w = shl V %t, #9\n %r = add V %v, %w"},
                   -2044, 9724);
}

TEST(Arithmetic, ConditionalAdditionsAreExact) {
  for (const char *body :
       {"%s = add V %x, #3329\n %r = minu %x, %s",
        "%s = ashr V %x, #15\n %m = and V %s, #3329\n %r = add V %x, %m",
        "%c = icmp sgt V #0, %x\n %s = sext <8 x i1> %c to V\n %m = and V %s, #3329\n"
        "%r = add V %m, %x",
        "%c = icmp sge V %x, #0\n %s = add V %x, #3329\n %r = select <8 x i1> %c, V %x, V %s"}) {
    expectExactRange({.a = "-3329 3328", .body = body}, 0, 3328);
    EXPECT_TRUE(isRejected(Kernel{.a = "-3330 3328", .body = body}.text()));
  }
}

TEST(Arithmetic, OneWrongInputAmongAllWordsIsFound) {
  for (const int wrong : {-32768, -32752, -32751, -31728, 0, 12345, 32767}) {
    const std::string body = formatv("%c = icmp eq V %x, #{0}\n %e = zext <8 x i1> %c to V\n"
                                     "%r = xor V %x, %e",
                                     wrong);
    EXPECT_TRUE(isRejected(Kernel{.a = "-32768 32767", .out = "-32768 32767", .body = body}.text()))
        << wrong;
  }
}

TEST(Arithmetic, SumsMustFitAWord) {
  Kernel kernel{.a = "0 32767", .b = "0 32768", .function = sum, .body = "%r = add V %x, %y"};
  expectExactRange(kernel, 0, 65535);
  kernel.a = "0 32768";
  kernel.out = "0 65535";
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(),
                 "may overflow or has no proved value mod q, at "
                 "`%r = add <8 x i16> %x, %y`"));
}

TEST(Arithmetic, AReducerMustReadASumWithTheRightSign) {
  Kernel kernel{.a = "0 16384",
                .b = "0 16383",
                .out = "-2160 2160",
                .function = sum,
                .body = "%s = add V %x, %y\n %h = mulhrs %s, #10\n %m = mul V %h, #3329\n"
                        "%r = sub V %s, %m"};
  EXPECT_TRUE(isProved(kernel.text()));
  kernel.b = "0 16384";
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "at its greatest"));
}

std::string signedMontgomery(int q) {
  return formatv("%c = mul V %y, #{0}\n %t = mul V %x, %c\n %h = mulhi %x, %y\n"
                 "%u = mulhi %t, #{1}\n %r = sub V %h, %u",
                 inverseMod(q, 16), q);
}

TEST(Arithmetic, MontgomeryProductHasTheIntervalBound) {
  for (const int64_t q : {3, 257, 3329, 12289, 32749}) {
    const int64_t least = -20000 * (q - 1) - 32767 * q;
    const int64_t greatest = 9000 * (q - 1) + 32768 * q;
    expectExactRange({.q = int(q),
                      .a = "-20000 9000",
                      .b = span(0, q - 1),
                      .outputScale = montgomeryScale(q),
                      .function = product,
                      .body = signedMontgomery(q)},
                     least / 65536, greatest / 65536);
  }
}

TEST(Arithmetic, MontgomeryProductHoldsOnTinyRanges) {
  const char *ranges[] = {"0 1", "-1 0", "-1 1", "-3 3", "5 5", "0 0", "100 101", "0 256"};
  for (const int q : {3, 257, 3329})
    for (const char *a : ranges)
      for (const char *b : ranges)
        EXPECT_TRUE(isProved(Kernel{q, a, b, span(-q / 2 - 1, q / 2 + 1), montgomeryScale(q),
                                    product, signedMontgomery(q)}
                                 .text()))
            << q << ", " << a << ", " << b;
}

TEST(Arithmetic, MontgomeryProductNeedsItsConstantsAndScale) {
  const Kernel right{3329,
                     "0 3328",
                     "0 3328",
                     "-3329 3329",
                     montgomeryScale(3329),
                     product,
                     signedMontgomery(3329)};
  ASSERT_TRUE(isProved(right.text()));
  EXPECT_TRUE(is(Verdict::Refuted, replaced(right.text(), "i16 62209", "i16 62211"), "should be"));
  EXPECT_TRUE(is(Verdict::Refuted, replaced(right.text(), "i16 3329", "i16 3331"), "should be"));
  Kernel unscaled = right;
  unscaled.outputScale = 1;
  EXPECT_TRUE(is(Verdict::Refuted, unscaled.text(), "is not congruent"));
}

TEST(Arithmetic, SquaresAndRelatedFactorsAreProducts) {
  Kernel kernel{.out = "-3329 3329",
                .outputScale = montgomeryScale(3329),
                .function = R"(!{!"*", !"a", !"a"})"};
  for (const char *factor :
       {"%y = add V %x, #0\n", "%y = sub V %x, #3329\n", "%y = bitcast V %x to V\n"}) {
    kernel.body = factor + signedMontgomery(3329);
    EXPECT_TRUE(isProved(kernel.text())) << factor;
  }
}

TEST(Arithmetic, ACompanionMayPassThroughMemory) {
  Kernel kernel{3329,
                "0 3328",
                "0 3328",
                "-3329 3329",
                montgomeryScale(3329),
                product,
                signedMontgomery(3329)};
  kernel.body = replaced(kernel.body, "%t = mul V %x, %c",
                         "%p = alloca V, align 16\n store V %c, ptr %p\n %d = load V, ptr %p\n"
                         "%t = mul V %x, %d");
  EXPECT_TRUE(isProved(kernel.text()));
  // The companion of the other lane is no companion.
  kernel.body = replaced(kernel.body, "%d = load V, ptr %p",
                         "%d = shufflevector V %c, V poison, <8 x i32> zeroinitializer");
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "output word 1"));
}

TEST(Arithmetic, SumsMayBeReassociated) {
  Kernel kernel{3329, "0 3328", "0 3328", "", 1, R"(!{!"-", !"b", !"a"})"};
  kernel.a = "-32768 32767";
  kernel.body = "%h = mulhrs %x, #10\n %m = mul V %h, #3329\n %s = sub V %y, %x\n"
                "%r = add V %s, %m";
  kernel.out = "-2160 5488";
  EXPECT_TRUE(isProved(kernel.text()));
  kernel.out = "-2160 5487";
  EXPECT_TRUE(isRejected(kernel.text()));
  kernel.out = "-32768 32767";
  EXPECT_TRUE(is(Verdict::Refuted, replaced(kernel.text(), "%r = add", "%r = sub"), "should be"));
}

TEST(Arithmetic, PlainProductMustFitAWord) {
  Kernel kernel{.a = "-128 128", .b = "-255 255", .function = product, .body = "%r = mul V %x, %y"};
  expectExactRange(kernel, -32640, 32640);
  kernel.b = "-256 256";
  kernel.out = "-32768 32767";
  EXPECT_TRUE(isRejected(kernel.text()));
}

std::string carryAwareSubtract(int q, const char *x, const char *y) {
  return formatv("%n = sub V #{0}, {2}\n %d = sub V {1}, {2}\n %s = addus {1}, %n\n"
                 "%r = minu %d, %s",
                 q, x, y);
}

TEST(Arithmetic, CarryAwareSumsStayReduced) {
  for (const int q : {3, 12289, 32771, 40961, 65521}) {
    Kernel kernel{q, span(0, q - 1), span(0, q - 1)};
    kernel.function = difference;
    kernel.body = carryAwareSubtract(q, "%x", "%y");
    expectExactRange(kernel, 0, q - 1);
    kernel.function = sum;
    kernel.body = formatv("%n = sub V #{0}, %y\n %d = sub V %x, %n\n %s = addus %x, %y\n"
                          "%r = minu %s, %d",
                          q);
    expectExactRange(kernel, 0, q - 1);
    kernel.a = kernel.out = "0 65535";
    kernel.b = span(0, q);
    EXPECT_TRUE(isProved(kernel.text()));
    kernel.b = span(0, q + 1);
    EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), ""));
  }
}

TEST(Arithmetic, SubtractionByMaskStaysReduced) {
  for (const int q : {3, 257, 3329, 65521})
    expectExactRange({q, span(0, q - 1), span(0, q - 1), "", 1, difference,
                      formatv("%c = icmp ult V %x, %y\n %s = sext <8 x i1> %c to V\n"
                              "%m = and V %s, #{0}\n %d = sub V %x, %y\n %r = add V %d, %m",
                              q)},
                     0, q - 1);
}

TEST(Arithmetic, UnsignedMontgomeryProductStaysReduced) {
  for (const int q : {32771, 40961, 65521})
    for (const char *a : {"0 65535", "0 1", "0 3"})
      for (const std::string &b : {span(0, q - 1), span(0, 1)}) {
        const std::string halves = formatv("%c = mul V %y, #{0}\n %t = mul V %x, %c\n"
                                           "%h = mulhu %x, %y\n %u = mulhu %t, #{1}\n",
                                           inverseMod(q, 16), q);
        EXPECT_TRUE(isProved(Kernel{q, a, b, span(0, q - 1), montgomeryScale(q), product,
                                    halves + carryAwareSubtract(q, "%h", "%u")}
                                 .text()))
            << q << ", " << a << ", " << b;
      }
}

TEST(Arithmetic, AFactorMayBeKnownWithTheOtherSign) {
  // The two constants add up to -2^16, so %w is b, known as a negative integer.
  const std::string halves =
      formatv("%z = add V %y, #-32768\n %w = add V %z, #-32768\n %c = mul V %w, #{0}\n"
              "%t = mul V %x, %c\n %h = mulhu %x, %w\n %u = mulhu %t, #65521\n",
              inverseMod(65521, 16));
  EXPECT_TRUE(isProved(Kernel{65521, "9 65520", "40000 41000", "0 65520", montgomeryScale(65521),
                              product, halves + carryAwareSubtract(65521, "%h", "%u")}
                           .text()));
}

TEST(Arithmetic, TheSmallestPrimesGetEnoughPoints) {
  Kernel parity{2, "-32768 32767", "", "0 1"};
  parity.body = "%r = and V %x, #1";
  EXPECT_TRUE(is(Verdict::Proved, parity.text(), "exactly"));

  // Word by word is not the product of a ring that does not split.
  const Kernel wrong{2, "0 1", "0 1", "0 1", 1, product, "%r = mul V %x, %y"};
  EXPECT_TRUE(is(Verdict::Refuted, wrong.text(), "is not congruent"));
  const Kernel right{3, "0 2", "0 2", "0 4", 1, product, "%r = mul V %x, %y"};
  EXPECT_TRUE(is(Verdict::Proved, right.text(), "at 120 random points, with error below 2^-68"));
}

TEST(Arithmetic, CodeOfAHigherDegreeThanTheFunctionIsNotProved) {
  // x^3 = x on Z_3, but the points were chosen for degree 1.
  const Kernel cube{3, "0 2", "", "0 8", 1, R"(!"a")", "%s = mul V %x, %x\n %r = mul V %s, %x"};
  EXPECT_TRUE(is(Verdict::NotProved, cube.text(), "higher degree"));
  const Kernel mixed{
      3,
      "0 2",
      "0 2",
      "-32768 32767",
      1,
      R"(!"a")",
      "%p = mul V %x, %y\n %s = add V %p, %x\n %t = mul V %y, %x\n %r = sub V %s, %t"};
  EXPECT_TRUE(is(Verdict::NotProved, mixed.text(), "higher degree"));
}

TEST(Arithmetic, ADegreeThatNoPointsCanSettleIsRefused) {
  Kernel kernel{2, "0 1", "", "0 1"};
  for (int degree = 1; degree < 8; ++degree)
    kernel.function = R"(!{!"*", !"a", )" + kernel.function + "}";
  EXPECT_TRUE(is(Verdict::NotProved, kernel.text(), "degree in the inputs is too high"));
}

TEST(Arithmetic, MultiplesAreFunctions) {
  Kernel kernel{.a = "-3 3", .function = R"(!{!"times", i64 -1000, !"a"})"};
  kernel.body = "%r = mul V %x, #2329";
  expectExactRange(kernel, -6987, 6987);
}

TEST(Arithmetic, ModAPowerOfTwoWordsMayWrap) {
  const std::string any = "-32768 32767";
  Kernel kernel{8192,
                any,
                any,
                "",
                1,
                R"(!{!"+", !"a", !{!"times", i64 7681, !"b"}})",
                "%m = mul V %y, #7681\n %s = add V %x, %m\n %r = and V %s, #8191"};
  expectExactRange(kernel, 0, 8191);
  kernel.out = "0 8191";
  EXPECT_TRUE(is(Verdict::Proved, kernel.text(), "exactly"));
  // This one is wrong only for odd b, and only in the top bit.
  EXPECT_TRUE(is(Verdict::Refuted, replaced(kernel.text(), "i16 7681", "i16 3585"), "should be"));
  EXPECT_TRUE(is(Verdict::Refuted, replaced(kernel.text(), "i16 8191", "i16 4095"), "should be"));
}

TEST(Arithmetic, PlantardsProductIsBuiltFromHalves) {
  constexpr uint64_t q = 7681, w = 62;
  const uint64_t c = (q - (w << 32) % q) * inverseMod(q, 32) % (uint64_t{1} << 32);
  expectExactRange({q, "0 30000", "", "", w, R"(!"a")",
                    formatv("%h = mulhu %x, #{0}\n %l = mul V %x, #{1}\n %t = add V %h, %l\n"
                            "%u = add V %t, #1\n %r = mulhu %u, #{2}",
                            c % 65536, c >> 16, q)},
                   0, q - 1);
}

TEST(Arithmetic, WidenedProductsAreTheIntrinsics) {
  expectExactRange({.a = "-32768 32767", .body = rough, .widens = true}, -2160, 2160);
  Kernel kernel{3329,    "-20000 9000",          "0 3328", "",  montgomeryScale(3329),
                product, signedMontgomery(3329), 16,       true};
  expectExactRange(kernel, -2680, 2121);
  kernel.out = "-32768 32767";
  const std::string zeroExtended =
      replaced(replaced(kernel.text(), "sext", "zext"), "sext", "zext");
  EXPECT_TRUE(is(Verdict::Refuted, zeroExtended, "should be"));
  EXPECT_TRUE(is(Verdict::Refuted, replaced(kernel.text(), "i32 16)", "i32 15)"), "should be"));
}

} // namespace
} // namespace bfly::verify::test
