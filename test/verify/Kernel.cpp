#include "Kernel.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstdio>
#include <cstdlib>
#include <regex>

using namespace llvm;

namespace bfly::verify::test {
namespace {

std::string substitute(const std::string &text, const std::string &pattern, const std::string &by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

std::string load(const std::string &pointer, const std::string &name, int bits) {
  return formatv("  %{1}2 = load <2 x i{2}>, ptr %{0}, align {3}\n"
                 "  %{1} = shufflevector <2 x i{2}> %{1}2, <2 x i{2}> zeroinitializer, <8 x i32> "
                 "<i32 0, i32 1, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>\n",
                 pointer, name, bits, bits / 8);
}

std::string clause(const std::string &kind, const std::string &name, const std::string &range,
                   int scale, const Kernel &kernel) {
  return "!{" +
         formatv(R"(!"{0}", !"{1}", !"bits", i64 {6}, !"range", i64 {2}, !"scale", i64 {3}, )"
                 R"(!"levels", i64 {4}, !"root", i64 {5}, !"order", !"standard")",
                 kind, name, replaced(range, " ", ", i64 "), scale, kernel.q % 2, kernel.q - 1,
                 kernel.bits)
             .str() +
         "}";
}

Expected<std::vector<KernelVerdict>> verifyText(const std::string &text) {
  return verifyModule(MemoryBufferRef(text, "test.ll"));
}

} // namespace

std::string span(int64_t lo, int64_t hi) { return formatv("{0} {1}", lo, hi); }

uint64_t inverseMod(uint64_t odd, int bits) {
  uint64_t inverse = odd;
  for (int round = 0; round < 5; ++round)
    inverse *= 2 - odd * inverse;
  return inverse & (UINT64_MAX >> (64 - bits));
}

std::string expand(std::string body, int bits, bool widens) {
  const std::string operands = " ([^,]+), ([#%a-z0-9.-]+)";
  const std::string wide = formatv("<8 x i{0}>", 2 * bits);
  auto widen = [&](const char *name, const char *extension, int64_t bias, int shift) {
    body =
        substitute(body, formatv("(%[a-z0-9.]+) = {0}{1}", name, operands),
                   formatv("$1.x = {0} V $2 to {1}\n $1.y = {0} V $3 to {1}\n"
                           "$1.p = mul {1} $1.x, $1.y\n $1.b = {5} {1} $1.p, splat (i{2} {3})\n"
                           "$1.s = lshr {1} $1.{6}, splat (i{2} {4})\n $1 = trunc {1} $1.s to V",
                           extension, wide, 2 * bits, bias, shift, "add", bias != 0 ? "b" : "p"));
  };
  if (widens || bits == 32) {
    widen("mulhi", "sext", 0, bits);
    widen("mulhu", "zext", 0, bits);
    widen("mulhrs", "sext", int64_t{1} << (bits - 2), bits - 1);
  }
  const std::string type = formatv(".v8i{0}", bits);
  const std::pair<std::string, std::string> intrinsics[] = {{"mulhi", "x86.sse2.pmulh.w"},
                                                            {"mulhu", "x86.sse2.pmulhu.w"},
                                                            {"mulhrs", "x86.ssse3.pmul.hr.sw.128"},
                                                            {"minu", "umin" + type},
                                                            {"maxu", "umax" + type},
                                                            {"addus", "uadd.sat" + type}};
  for (const auto &[name, callee] : intrinsics)
    if (body.find("= " + name) != std::string::npos)
      body = substitute(body, formatv("= {0}{1}", name, operands),
                        formatv("= call V @llvm.{0}(V $1, V $2)", callee));
  return substitute(substitute(body, "#(-?[0-9]+)", formatv("splat (i{0} $1)", bits)), "\\bV\\b",
                    formatv("<8 x i{0}>", bits));
}

std::string Kernel::text() const {
  const bool binary = !b.empty();
  const std::string exit =
      tested.empty() ? "ret void"
                     : formatv("%least = call i{0} @llvm.vector.reduce.umin.v8i{0}(V {1})\n"
                               "%zero = icmp eq i{0} %least, 0\n %flag = zext i1 %zero to i32\n"
                               "ret i32 %flag",
                               bits, tested)
                           .str();
  const std::string store =
      formatv("\n  %r2 = shufflevector V %r, V poison, <2 x i32> <i32 0, i32 1>\n"
              "  store <2 x i{0}> %r2, ptr %out, align {1}\n  ",
              bits, bits / 8);
  return std::string("define ") + (tested.empty() ? "void" : "i32") + " @kernel(ptr %out, ptr %a" +
         (binary ? ", ptr %b" : "") + ") !bfly.contract !1 {\nentry:\n" + load("a", "x", bits) +
         (binary ? load("b", "y", bits) : "") + expand(body + store + exit, bits, widens) +
         "\n}\n!bfly.format = !{!0}\n!0 = !{i64 2}\n!1 = !{!2, !3, " + (binary ? "!4, " : "") +
         "!5, !6}\n" + R"(!2 = !{!"ring", !"cyclic", !"q", i64 )" + std::to_string(q) +
         ", !\"n\", i64 2}\n!3 = " + clause("input", "a", a, 1, *this) +
         (binary ? "\n!4 = " + clause("input", "b", b, 1, *this) : "") +
         "\n!5 = " + clause("output", "out", out, outputScale, *this) + "\n!6 = !{!\"function\", " +
         function + "}\n";
}

std::string runBfly(const std::string &rest, const std::string &input) {
  const char *chosen = std::getenv("BFLY");
  const std::string command = formatv("bfly='{0}'; printf %s '{1}' | \"$bfly\" {2}",
                                      chosen ? chosen : BFLY_EXECUTABLE, input, rest);
  std::string text;
  FILE *pipe = popen(command.c_str(), "r");
  for (int c = 0; pipe && (c = std::fgetc(pipe)) != EOF;)
    text += char(c);
  EXPECT_TRUE(pipe && pclose(pipe) == 0) << command;
  return text;
}

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  const size_t at = text.find(from);
  if (at == std::string::npos) {
    ADD_FAILURE() << "the text has no " << from;
    return text;
  }
  return text.replace(at, from.size(), to);
}

KernelVerdict verdictOf(const std::string &text) {
  auto verdicts = verifyText(text);
  if (!verdicts) {
    ADD_FAILURE() << toString(verdicts.takeError());
    return {};
  }
  for (const KernelVerdict &verdict : *verdicts)
    if (verdict.verdict != Verdict::Proved)
      return verdict;
  return verdicts->back();
}

std::string errorOf(const std::string &text) {
  auto verdicts = verifyText(text);
  return verdicts ? "no error" : toString(verdicts.takeError());
}

testing::AssertionResult is(Verdict verdict, const std::string &text, const std::string &words) {
  const KernelVerdict actual = verdictOf(text);
  return testing::AssertionResult(actual.verdict == verdict &&
                                  StringRef(actual.detail).contains(words))
         << actual.symbol << " has verdict " << int(actual.verdict) << ": " << actual.detail;
}

testing::AssertionResult isProved(const std::string &text) { return is(Verdict::Proved, text, ""); }

testing::AssertionResult isRejected(const std::string &text, const std::string &words) {
  const KernelVerdict actual = verdictOf(text);
  return testing::AssertionResult(actual.verdict != Verdict::Proved &&
                                  StringRef(actual.detail).contains(words))
         << actual.symbol << ": " << actual.detail;
}

testing::AssertionResult failsWith(const std::string &text, const std::string &words) {
  const std::string message = errorOf(text);
  return testing::AssertionResult(message.find(words) != std::string::npos) << message;
}

void expectExactRange(Kernel kernel, int64_t lo, int64_t hi) {
  SCOPED_TRACE(kernel.body);
  kernel.out = span(lo, hi);
  EXPECT_TRUE(isProved(kernel.text()));
  kernel.out = span(lo + 1, hi);
  EXPECT_TRUE(isRejected(kernel.text(), "is only known to lie in"));
  kernel.out = span(lo, hi - 1);
  EXPECT_TRUE(isRejected(kernel.text(), "is only known to lie in"));
}

} // namespace bfly::verify::test
