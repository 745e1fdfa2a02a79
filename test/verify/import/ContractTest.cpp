// Reading contracts, and what they mean.

#include "Kernel.h"

#include <fstream>
#include <sstream>

namespace bfly::verify::test {
namespace {

const std::string plain = Kernel{}.text();

TEST(Module, MustBeValidAndAllKernels) {
  EXPECT_TRUE(failsWith("", "no kernel"));
  EXPECT_TRUE(failsWith("param q = 3329;", "not valid IR: line 1"));
  EXPECT_TRUE(failsWith("@t = constant " + std::string(100000, '{'), "nests more than"));
  EXPECT_TRUE(failsWith(Kernel{.body = "%r = add V %r, %x"}.text(), "not valid IR"));
  EXPECT_TRUE(failsWith(plain + "define void @f() { ret void }", "@f has no contract"));
  EXPECT_TRUE(failsWith("module asm \"ret\"\n" + plain, "assembly"));
  EXPECT_TRUE(failsWith("@f = alias void (), ptr @kernel\n" + plain, "alias"));
  EXPECT_TRUE(
      failsWith("@f = constant ptr @kernel, section \".init_array\"\n" + plain, "run code"));
  EXPECT_TRUE(failsWith(replaced(plain, "!0 = !{i64 2}", "!0 = !{i64 5}"), "format"));
}

TEST(Module, CannotExhaustTheStackOrTheMemory) {
  auto chain = [](int length) {
    std::string text = plain;
    for (int node = 10; node < length; ++node)
      text +=
          "!" + std::to_string(node) + " = ; a comment\n !{!" + std::to_string(node + 1) + "}\n";
    return text + "!" + std::to_string(length) + " = !{}";
  };
  EXPECT_TRUE(isProved(chain(8000)));
  EXPECT_TRUE(failsWith(chain(100000), "over 8192 metadata nodes"));
  EXPECT_TRUE(failsWith(plain + "@g = constant <2000000000 x i16> splat (i16 1)", "too long"));
  EXPECT_TRUE(failsWith(plain + "declare void @f(<vscale x 2 x i16>)", "scalable"));
  EXPECT_TRUE(failsWith(Kernel{.body = "%r = add V %x, %4294967295"}.text(), "too many digits"));
  EXPECT_TRUE(isProved(plain + "; " + std::string(1000, '(')));
}

TEST(Contract, MustMeanSomething) {
  const char *edits[][3] = {
      {"i64 3329", "i64 3327", "not a prime"},
      {"i64 3329", "i64 65537", "does not fit a word"},
      {"i64 3329", "i64 1073741827", "not a prime below 2^30"},
      {"i64 3329", "i64 4096", "does not allow 1 levels"},
      {"i64 3329", "i64 1", "not a prime"},
      {"i64 3329", "i32 3329", "expected an i64"},
      {"i64 3329", "null", "expected an i64"},
      {R"("n", i64 2)", R"("n", i64 7)", "does not allow 1 levels"},
      {R"("n", i64 2)", R"("n", i64 32768)", "not from 2 to 16384"},
      {R"("n", i64 2)", R"("n", i64 2, i64 2)", "too long"},
      {"\"cyclic", "\"round", "unknown ring"},
      {"\"cyclic", "\"prime", "does not allow"},
      {"\"cyclic", "\"trinomial", "does not allow"},
      {"\"cyclic", "\"negacyclic", "does not have order 4"},
      {R"("root", i64 3328)", R"("root", i64 1)", "does not have order 2"},
      {R"("levels", i64 1)", R"("levels", i64 2)", "does not allow 2 levels"},
      {R"("levels", i64 1)", R"("levels", i64 -1)", "does not allow"},
      {R"("bits", i64 16)", R"("bits", i64 8)", "16 or 32 bits"},
      {R"("bits", i64 16)", R"("bits", i64 32)", "the same width"},
      {"i64 0, i64 3328", "i64 1, i64 0", "is empty"},
      {"i64 0, i64 3328", "i64 -1, i64 32768", "does not fit"},
      {"i64 0, i64 3328", "i64 0, i64 65536", "does not fit"},
      {R"("scale", i64 1)", R"("scale", i64 6658)", "has no inverse mod q"},
      {R"(!"standard")", "[2 x i16] [i16 1, i16 1]", "not a permutation"},
      {R"(!"standard")", "[2 x i16] [i16 1, i16 2]", "not a permutation"},
      {R"(!"standard")", "[3 x i16] [i16 1, i16 0, i16 2]", "not a permutation"},
      {R"(!"standard")", R"(!"standard", !"count", i64 0)", "is not from 1 to"},
      {R"(!"standard")", R"(!"standard", !"count", i64 2)", "needs \"at\""},
      {R"(!"standard")", R"(!"standard", !"cache", !"a")", "leaves of degree 1"},
      {R"("function", !"a")", R"("function", !{!"at", !"a", i64 1})", "no such polynomial"},
      {R"("function", !"a")", R"("function", !"a", !"a")", "one expression for each"},
      {R"("function", !"a")", R"("function", !"b")", "exactly one input"},
      {R"("function", !"a")", R"("function", !{!"/", !"a", !"a"})", "unknown operation"},
      {R"("function", !"a"})", "\"function\", !9}\n!9 = !{!\"+\", !9, !9}", "contains itself"},
      {"!{!2, !3, !5, !6}", "!{!2, !5, !3, !6}", "expected the clause \"input\""},
      {"!{!2, !3, !5, !6}", "!{!2, !5, !6}", "it needs"}};
  for (const auto &[from, to, complaint] : edits)
    EXPECT_TRUE(failsWith(replaced(plain, from, to), complaint)) << to;
}

TEST(Contract, IsPutInWords) {
  const Kernel kernel{
      .b = "-1 1", .outputScale = 5, .function = R"(!{!"-", !"a", !{!"*", !"a", !"b"}})"};
  EXPECT_EQ(
      verdictOf(kernel.text()).contract,
      "  ring    Z_3329[x] / (x^2 - 1)\n"
      "  input   a in 0..3328, split by 1 level with root 3328, in standard order\n"
      "  input   b in -1..1, split by 1 level with root 3328, in standard order\n"
      "  output  out in 0..3328, split by 1 level with root 3328, times 5, in standard order\n"
      "  claim   out = a - (a * b)\n");
}

TEST(Contract, OrderIsPartOfTheClaim) {
  const std::string swapped = replaced(plain, R"(!"standard")", "[2 x i16] [i16 1, i16 0]");
  EXPECT_TRUE(is(Verdict::Refuted, swapped, "not congruent"));
  EXPECT_TRUE(isProved(replaced(swapped, "<2 x i32> <i32 0, i32 1>", "<2 x i32> <i32 1, i32 0>")));
}

TEST(Contract, Format1IsStillRead) {
  std::stringstream text;
  text << std::ifstream(BFLY_VERIFY_TESTS "/format1.ll").rdbuf();
  ASSERT_NE(text.str().find(" = !{i64 1}"), std::string::npos);
  EXPECT_TRUE(isProved(text.str()));
}

TEST(Contract, EachPolynomialOfAVectorHasItsOwnClaim) {
  std::string text = Kernel{.function = R"(!{!"at", !"a", i64 1}, !{!"at", !"a", i64 0})",
                            .body = "%w = load <4 x i16>, ptr %a, align 2\n %r = add V %x, #0\n"
                                    "%s = shufflevector <4 x i16> %w, <4 x i16> poison, "
                                    "<4 x i32> <i32 2, i32 3, i32 0, i32 1>"}
                         .text();
  text = replaced(text, "store <2 x i16> %r2", "store <4 x i16> %s");
  for (int array = 0; array < 2; ++array)
    text = replaced(text, R"(!"standard"})", R"(!"standard", !"count", i64 2})");
  EXPECT_TRUE(isProved(text));
  EXPECT_NE(verdictOf(text).contract.find("claim   out[1] = a[0]"), std::string::npos);
  EXPECT_TRUE(is(Verdict::Refuted, replaced(text, R"(!"a", i64 0})", R"(!"a", i64 1})"), "word 2"));
}

/// The text with more fields after the order of the given array.
std::string withFields(const std::string &text, const std::string &name,
                       const std::string &fields) {
  const size_t start = text.find("put\", !\"" + name + "\"");
  return text.substr(0, start) + replaced(text.substr(start), "}", ", " + fields + "}");
}

TEST(Contract, CompanionsOfAnInputAreAssumed) {
  const Kernel kernel{
      3329,
      "0 3328",
      "0 3328",
      "-3329 3329",
      169,
      product,
      "%p = getelementptr i16, ptr %b, i64 2\n %c2 = load <2 x i16>, ptr %p, align 2\n"
      "%c = shufflevector <2 x i16> %c2, <2 x i16> %c2, <8 x i32> "
      "<i32 0, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>\n"
      "%t = mul V %x, %c\n %h = mulhi %x, %y\n %u = mulhi %t, #3329\n %r = sub V %h, %u"};
  EXPECT_TRUE(isProved(withFields(kernel.text(), "b", R"(!"companions", i64 62209)")));
  EXPECT_TRUE(is(Verdict::Refuted, withFields(kernel.text(), "b", R"(!"companions", i64 62211)"),
                 "should be"));
  EXPECT_TRUE(is(Verdict::Refuted, kernel.text(), "out of bounds"));
}

TEST(Contract, CompanionsOfTheOutputAreProved) {
  auto storing = [](const std::string &companion) {
    const Kernel kernel{
        .a = "-3329 3328",
        .body = "%s = add V %x, #3329\n %r = minu %x, %s\n %c = mul V " + companion +
                "\n %c2 = shufflevector V %c, V poison, <2 x i32> <i32 0, i32 1>\n"
                "%p = getelementptr i16, ptr %out, i64 2\n store <2 x i16> %c2, ptr %p, align 2"};
    return withFields(kernel.text(), "out", R"(!"companions", i64 62209)");
  };
  EXPECT_TRUE(isProved(storing("%r, #62209")));
  EXPECT_TRUE(is(Verdict::Refuted, storing("%r, #62208"), "not known to be the companion"));
  // A congruent word has another companion.
  EXPECT_TRUE(is(Verdict::Refuted, storing("%x, #62209"), "not known to be the companion"));
}

TEST(Contract, ACacheStandsForItsInput) {
  // In x^2 + 1 with no levels, the cache is -a[1].
  std::string text = Kernel{.a = "-3 3",
                            .b = "-3 3",
                            .out = "-3 3",
                            .body = "%c = load i16, ptr %b\n %n = sub i16 0, %c\n"
                                    "%r = insertelement V %x, i16 %n, i64 1"}
                         .text();
  text = replaced(withFields(text, "b", R"(!"cache", !"a")"), "load <2 x i16>, ptr %b",
                  "load <2 x i16>, ptr %a");
  for (int array = 0; array < 3; ++array)
    text = replaced(text, R"("levels", i64 1)", R"("levels", i64 0)");
  EXPECT_TRUE(isProved(replaced(text, "\"cyclic", "\"negacyclic")));
  EXPECT_TRUE(is(Verdict::Refuted, text, "output word 1"));
  EXPECT_TRUE(
      failsWith(replaced(text, R"("function", !"a")", R"("function", !"b")"), "is a cache"));
}

} // namespace
} // namespace bfly::verify::test
