#include "Kernel.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace bfly::verify::test {
namespace {

std::string substitute(std::string text, const std::string &pattern, const std::string &by) {
  const Regex regex(pattern);
  while (regex.match(text))
    text = regex.sub(by, text);
  return text;
}

std::string expand(std::string body) {
  const std::pair<std::string, std::string> intrinsics[] = {{"mulhi", "x86.sse2.pmulh.w"},
                                                            {"mulhu", "x86.sse2.pmulhu.w"},
                                                            {"mulhrs", "x86.ssse3.pmul.hr.sw.128"},
                                                            {"minu", "umin.v8i16"},
                                                            {"maxu", "umax.v8i16"},
                                                            {"addus", "uadd.sat.v8i16"}};
  for (const auto &[name, callee] : intrinsics)
    body = substitute(body, formatv("= {0} ([^,]+), ([#%a-z0-9-]+)", name),
                      formatv("= call V @llvm.{0}(V \\1, V \\2)", callee));
  return substitute(substitute(body, "#(-?[0-9]+)", "splat (i16 \\1)"), "([ (])V([ ,\n]|$)",
                    "\\1<8 x i16>\\2");
}

std::string load(const std::string &pointer, const std::string &name) {
  return formatv("  %{1}2 = load <2 x i16>, ptr %{0}, align 2\n"
                 "  %{1} = shufflevector <2 x i16> %{1}2, <2 x i16> zeroinitializer, <8 x i32> "
                 "<i32 0, i32 1, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>\n",
                 pointer, name);
}

std::string clause(const std::string &kind, const std::string &name, const std::string &range,
                   int scale, int q) {
  return "!{" +
         formatv(R"(!"{0}", !"{1}", !"bits", i64 16, !"range", i64 {2}, !"scale", i64 {3}, )"
                 R"(!"levels", i64 {4}, !"root", i64 {5}, !"order", !"standard")",
                 kind, name, replaced(range, " ", ", i64 "), scale, q % 2, q - 1)
             .str() +
         "}";
}

Expected<std::vector<KernelVerdict>> verifyText(const std::string &text) {
  return verifyModule(MemoryBufferRef(text, "test.ll"));
}

} // namespace

std::string Kernel::text() const {
  const bool binary = !b.empty();
  return std::string("define void @kernel(ptr %out, ptr %a") + (binary ? ", ptr %b" : "") +
         ") !bfly.contract !1 {\nentry:\n" + load("a", "x") + (binary ? load("b", "y") : "") +
         expand(body) +
         "\n  %r2 = shufflevector <8 x i16> %r, <8 x i16> poison, <2 x i32> <i32 0, i32 1>\n"
         "  store <2 x i16> %r2, ptr %out, align 2\n"
         "  ret void\n}\n"
         "!bfly.format = !{!0}\n!0 = !{i64 1}\n"
         "!1 = !{!2, !3, " +
         (binary ? "!4, " : "") + "!5, !6}\n" + R"(!2 = !{!"ring", !"cyclic", !"q", i64 )" +
         std::to_string(q) + ", !\"n\", i64 2}\n!3 = " + clause("input", "a", a, 1, q) +
         (binary ? "\n!4 = " + clause("input", "b", b, 1, q) : "") +
         "\n!5 = " + clause("output", "out", out, outputScale, q) + "\n!6 = !{!\"function\", " +
         function + "}\n";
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

} // namespace bfly::verify::test
