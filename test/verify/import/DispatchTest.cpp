// The dispatcher that the compiler emits, and edits that would let it do more than choose.

#include "Kernel.h"

#include <regex>

namespace bfly::verify::test {
namespace {

class Dispatch : public testing::Test {
protected:
  /// Rewrites the first match of a pattern.
  std::string edited(const std::string &pattern, const std::string &by) const {
    const std::string result =
        std::regex_replace(text, std::regex(pattern), by, std::regex_constants::format_first_only);
    EXPECT_NE(result, text) << pattern;
    return result;
  }

  const std::string text =
      runBfly("new --q 3329 --n 64 | $bfly compile - --no-verify --target dispatch");
};

TEST_F(Dispatch, IsProvedWithEachOfItsKernels) {
  EXPECT_TRUE(is(Verdict::Proved, text, "every path runs one of 3 kernels"));
  EXPECT_EQ(llvm::cantFail(verifyModule({text, "test.ll"})).size(), 4U);
  EXPECT_TRUE(
      is(Verdict::Refuted, edited("= sub <32 x i16>", "= add <32 x i16>"), "in @ring_ntt.avx512"));
  EXPECT_TRUE(is(Verdict::Refuted, edited("(lshr <[0-9]+ x i32> %[^,]+), .*", "$1, splat (i32 14)"),
                 "in @ring_ntt.portable"));
}

TEST_F(Dispatch, EveryPathMustRunTheSameContractOnTheSameArguments) {
  const char *call = "(tail )?call void @ring_ntt.avx2\\(.*";
  for (const char *wrong :
       {"", "call void @ring_intt.avx2(ptr %out, ptr %a)",
        "call void @ring_ntt.avx2(ptr %a, ptr %out)", "call void @ring_ntt(ptr %out, ptr %a)",
        "call void @ring_ntt.avx2(ptr %out, ptr %a)\n store i16 0, ptr %out",
        "%word = load i16, ptr %a\n call void @ring_ntt.avx2(ptr %out, ptr %a)"})
    EXPECT_TRUE(failsWith(edited(call, wrong), "no kernel calls") ||
                isRejected(edited(call, wrong)))
        << wrong;
}

TEST_F(Dispatch, TheChoiceMayOnlyAskTheCpu) {
  EXPECT_TRUE(failsWith(edited("\"xgetbv\"", "\"rdtsc\""), "more than choose"));
  EXPECT_TRUE(failsWith(edited("=\\{e?bx\\}", "={si}"), "more than choose"));
  EXPECT_TRUE(failsWith(edited("store atomic (.*) monotonic", "store $1"), "more than choose"));
  EXPECT_TRUE(failsWith(edited("internal global i32 0", "global i32 0"), "more than choose"));
  EXPECT_TRUE(
      failsWith(edited("internal global i32 0", "internal global i32 undef"), "more than choose"));
  EXPECT_TRUE(
      failsWith(edited("ret i32 .*", "br label %spin\nspin:\n br label %spin"), "may not loop"));
}

} // namespace
} // namespace bfly::verify::test
