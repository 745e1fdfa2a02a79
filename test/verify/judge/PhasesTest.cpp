// A product mod x^2 - 1 over the primes 13 and 17, and each way to get it wrong.

#include "Kernel.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly::verify::test {
namespace {

using llvm::formatv;

struct Array {
  std::string name;
  int lo;
  int hi;
  int scale = 1;

  std::string clause(const char *kind) const {
    return formatv(R"(!{{!"{0}", !"{1}", !"bits", i64 16, !"range", i64 {2}, i64 {3}, !"scale", )"
                   R"(i64 {4}, !"levels", i64 0, !"root", i64 1, !"order", !"standard"})",
                   kind, name, lo, hi, scale);
  }
};

/// The head of a function, up to its opening brace.
std::string head(const std::string &name, int q, const std::vector<Array> &inputs,
                 const Array &output, const std::string &function) {
  std::string parameters, clauses;
  for (const Array &input : inputs) {
    parameters += ", ptr %" + input.name;
    clauses += input.clause("input") + ", ";
  }
  return formatv(
             R"(void @{0}(ptr %out{1}) !bfly.contract !{{!{{!"ring", !"cyclic", !"q", i64 {2}, )"
             R"(!"n", i64 2}, {3}{4}, !{{!"function", {5}}} {{)",
             name, parameters, q, clauses, output.clause("output"), function)
             .str() +
         "\n";
}

/// The body makes %s from %NAME.v for each input, and %NAME.w which has its words swapped. The
/// phase multiplies that by the scale, and reduces it into lo..lo + p - 1.
std::string phase(const std::string &name, int p, int lo, const std::vector<Array> &inputs,
                  int scale, const std::string &function, const std::string &body) {
  std::string text =
      "define internal " + head(name, p, inputs, {"out", lo, lo + p - 1, scale}, function);
  const char *rest = "i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>\n";
  for (const Array &input : inputs)
    text += formatv(
        "%{0}.2 = load <2 x i16>, ptr %{0}, align 2\n"
        "%{0}.v = shufflevector <2 x i16> %{0}.2, <2 x i16> poison, <8 x i32> <i32 0, i32 1, {1}"
        "%{0}.w = shufflevector <2 x i16> %{0}.2, <2 x i16> poison, <8 x i32> <i32 1, i32 0, {1}",
        input.name, rest);
  return text +
         expand(body + formatv("\n%k = mul V %s, #{0}\n %u = add V %k, #{1}\n %h = mulhu %u, #{2}\n"
                               "%m = mul V %h, #{3}\n %d = sub V %u, %m\n %e = sub V %d, #{3}\n"
                               "%n = minu %d, %e\n %r = add V %n, #{4}\n"
                               "%r2 = shufflevector V %r, V poison, <2 x i32> <i32 0, i32 1>\n"
                               "store <2 x i16> %r2, ptr %out, align 2\n ret void\n}\n",
                               scale, 32768 / p * p - lo, 65536 / p, p, lo)
                           .str());
}

struct Scheme {
  int q = 101;
  /// The product is at most twice this, and t1 + 13 t2 at most 110. Together they stay below 221.
  int bound = 55;
  /// What the phases take, and 1/13 mod 17.
  int phaseBound = 60;
  int garner = 4;
  int multiple = 13;
  std::string calls = "call void @first(ptr %t1, ptr %a, ptr %b)\n"
                      "call void @second(ptr %t2, ptr %a, ptr %b, ptr %t1)\n"
                      "call void @last(ptr %out, ptr %t1, ptr %t2)\n";

  std::string text() const {
    const Array a{"a", 0, phaseBound}, b{"b", 0, 1}, t1{"t1", -6, 6}, t2{"t2", -8, 8};
    const std::string convolve =
        "%a0 = shufflevector V %a.v, V poison, <8 x i32> zeroinitializer\n"
        "%a1 = shufflevector V %a.w, V poison, <8 x i32> zeroinitializer\n"
        "%p0 = mul V %a0, %b.v\n %p1 = mul V %a1, %b.w\n %f = add V %p0, %p1\n";
    return phase("first", 13, -6, {a, b}, 1, product, convolve + "%s = add V %f, #0") +
           phase("second", 17, -8, {a, b, t1}, garner, "!{!\"-\", " + product + ", !\"t1\"}",
                 convolve + "%s = sub V %f, %t1.v") +
           phase("last", q, 0, {t1, t2}, 1,
                 formatv(R"(!{{!"+", !"t1", !{{!"times", i64 {0}, !"t2"}})", multiple),
                 formatv("%g = mul V %t2.v, #{0}\n %s = add V %t1.v, %g", multiple)) +
           "define " + head("kernel", q, {{"a", 0, bound}, b}, {"out", 0, q - 1}, product) +
           "%t1 = alloca [2 x i16]\n %t2 = alloca [2 x i16]\n" + calls +
           "ret void\n}\n!bfly.format = !{!0}\n!0 = !{i64 2}\n";
  }
};

std::string edited(const std::string &from, const std::string &to) {
  return replaced(Scheme{}.text(), from, to);
}

TEST(Phases, RecombineModAnyQ) {
  for (const int q : {2, 13, 17, 64, 101})
    EXPECT_TRUE(is(Verdict::Proved, Scheme{q}.text(), "3 phases")) << q;
  const auto verdicts = llvm::cantFail(verifyModule({Scheme{}.text(), "test.ll"}));
  ASSERT_EQ(verdicts.size(), 1U);
  EXPECT_EQ(verdicts[0].symbol, "kernel");
}

TEST(Phases, ThePrimesMustExceedTheIntegerProduct) {
  EXPECT_TRUE(
      isRejected(Scheme{.bound = 56}.text(), "to 221, and the integers need more than 222"));
  EXPECT_TRUE(isRejected(Scheme{.q = 64, .bound = 56}.text(), "the integers need more"));
}

TEST(Phases, EachRangeMustFitThePhaseThatReadsIt) {
  EXPECT_TRUE(isRejected(Scheme{.phaseBound = 54}.text(), "@first needs 2 words in 0..54"));
  EXPECT_TRUE(isRejected(edited("i64 -6, i64 6", "i64 -6, i64 7"), "@second needs"));
  const std::string text = Scheme{}.text();
  const size_t kernel = text.find("@kernel");
  EXPECT_TRUE(
      isRejected(text.substr(0, kernel) + replaced(text.substr(kernel), "i64 100", "i64 99"),
                 "the output's range"));
}

TEST(Phases, TheConstantsMustBeGarners) {
  EXPECT_TRUE(isRejected(Scheme{.garner = 5}.text(), "does not divide"));
  EXPECT_TRUE(isRejected(Scheme{.multiple = 14}.text(), "not known to give the function"));
  EXPECT_TRUE(isProved(Scheme{.multiple = 13 + 101}.text()));
}

TEST(Phases, EachMustKeepItsOwnContract) {
  EXPECT_TRUE(is(Verdict::NotProved, edited("%s = sub", "%s = add"), "in @second, output word"));
  EXPECT_TRUE(isRejected(edited("\"cyclic", "\"negacyclic"), "another ring"));
  EXPECT_TRUE(isRejected(edited("define internal", "define"), "exported"));
}

TEST(Phases, BuffersMustNotBeMixedUp) {
  EXPECT_TRUE(isRejected(
      edited("@last(ptr %out, ptr %t1, ptr %t2)\n", "@last(ptr %out, ptr %t1, ptr %t1)\n"),
      "not known"));
  EXPECT_TRUE(isRejected(
      edited("@last(ptr %out, ptr %t1, ptr %t2)\n", "@last(ptr %out, ptr %t2, ptr %t1)\n")));
  EXPECT_TRUE(isRejected(
      edited("@first(ptr %t1, ptr %a, ptr %b)", "@first(ptr %t1, ptr %b, ptr %b)"), "not known"));
  EXPECT_TRUE(isRejected(replaced(edited("@second(ptr %t2,", "@second(ptr %t1,"), "%t1, ptr %t2)\n",
                                  "%t1, ptr %t1)\n")));
  EXPECT_TRUE(is(Verdict::Refuted, edited("@first(ptr %t1,", "@first(ptr %t2,"),
                 "reads %t1 before it is written"));
  EXPECT_TRUE(is(Verdict::Refuted, edited("@first(ptr %t1,", "@first(ptr %a,"), "writes %a"));
  EXPECT_TRUE(is(Verdict::Refuted, edited("%t2 = alloca [2", "%t2 = alloca [1"), "past the end"));
  EXPECT_TRUE(is(Verdict::Refuted, edited("call void @last(ptr %out", "call void @last(ptr %t1"),
                 "never written"));
}

TEST(Phases, TheOutputMayBeAnInput) {
  EXPECT_TRUE(isProved(replaced(edited("@second(ptr %t2,", "@second(ptr %out,"), "%t1, ptr %t2)\n",
                                "%t1, ptr %out)\n")));
  EXPECT_TRUE(isRejected(Scheme{.calls = "call void @first(ptr %out, ptr %a, ptr %b)\n"
                                         "call void @second(ptr %t2, ptr %a, ptr %b, ptr %out)\n"
                                         "call void @last(ptr %out, ptr %out, ptr %t2)\n"}
                             .text(),
                         "they may be one array"));
}

TEST(Phases, TheKernelHoldsNothingElse) {
  EXPECT_TRUE(isRejected(edited("call void @last", "store i16 0, ptr %t1\n call void @last"),
                         "only buffers and calls"));
  EXPECT_TRUE(isRejected(edited("call void @last", "tail call void @last"), "tail call"));
  EXPECT_TRUE(isProved(edited("@first(ptr %t1,", "@first(ptr nonnull %t1,")));
  EXPECT_TRUE(isRejected(edited("@first(ptr %t1,", "@first(ptr noalias %t1,"), "attributes"));
  EXPECT_TRUE(isRejected(edited("call void @last", "call fastcc void @last"), "convention"));
  EXPECT_TRUE(isRejected(edited("@first(ptr %t1,", "@first(ptr null,"), "whole buffer"));
  EXPECT_TRUE(failsWith(Scheme{}.text() + "@entry = constant ptr @first", "other than by a call"));
}

} // namespace
} // namespace bfly::verify::test
