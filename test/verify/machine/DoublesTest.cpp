// Sums of products in double words: proved at their bounds, and refuted where they go wrong.

#include "Kernel.h"

#include "verify/machine/Domain.h"

#include "llvm/Support/FormatVariadic.h"

#include <emmintrin.h>

namespace bfly::verify::test {
namespace {

using llvm::formatv;

/// `terms` times a b, for the q of ML-KEM, with Montgomery's factor. Each vpmaddwd makes two terms.
Kernel sumOf(int terms, const std::string &range, const std::string &between = "") {
  const std::string twice = "<8 x i32> <i32 0, i32 0, i32 1, i32 1, i32 2, i32 2, i32 2, i32 2>";
  std::string body = "%u = shufflevector V %x, V poison, " + twice +
                     "\n%v = shufflevector V %y, V poison, " + twice +
                     "\n%s2 = call <4 x i32> @llvm.x86.sse2.pmadd.wd(V %u, V %v)\n";
  for (int done = 2; done < terms; done += 2)
    body += formatv("%s{0} = add <4 x i32> %s{1}, %s2\n", done + 2, done);
  body += formatv("%w = bitcast <4 x i32> %s{0} to V\n", terms);
  body += R"(
    %low = shufflevector V %w, V poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 4, i32 6, i32 4, i32 6>
    %high = shufflevector V %w, V poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 5, i32 7, i32 5, i32 7>
    %t = mul V %low, #-3327
    %m = mulhi %t, #3329
  )" + (between.empty() ? "%r = sub V %high, %m" : between);
  // 169 is 1/2^16.
  return {3329,  range,
          range, "-32768 32767",
          169,   formatv(R"(!{{!"times", i64 {0}, {1}})", terms, product),
          body};
}

TEST(Doubles, PairsAreProvedAtTheirBound) {
  // Each product has a high word in 0..169, the two may carry, and %m is in -1665..1664.
  expectExactRange(sumOf(2, "0 3328"), -1664, 2 * 169 + 1 + 1665);
}

TEST(Doubles, ASumIsProvedForAsLongAsItFits) {
  EXPECT_TRUE(isProved(sumOf(6, "-16384 16384").text()));
  EXPECT_TRUE(is(Verdict::Refuted, sumOf(8, "-16384 16384").text(), "overflow"));
  EXPECT_TRUE(is(Verdict::Refuted, sumOf(2, "-32768 32767").text(), "should be"));
}

TEST(Doubles, FactorsAreReadAsSigned) {
  EXPECT_TRUE(is(Verdict::Refuted, sumOf(2, "32000 33000").text(), "should be"));
}

TEST(Doubles, TheLowWordMustCancel) {
  for (const char *wrong : {"%r = add V %high, %m", "%r = add V %high, #0", "%r = sub V %low, %m"})
    EXPECT_TRUE(is(Verdict::Refuted, sumOf(4, "0 3328", wrong).text(), "should be")) << wrong;
  EXPECT_TRUE(
      is(Verdict::Refuted, replaced(sumOf(4, "0 3328").text(), "-3327", "-3325"), "should be"));
}

TEST(Doubles, TheHighWordMayBeReducedByItself) {
  const Kernel reduced = sumOf(6, "-16384 16384",
                               "%e = mulhrs %high, #10\n %f = mul V %e, #3329\n"
                               "%g = sub V %high, %f\n %r = sub V %g, %m");
  EXPECT_TRUE(isProved(replaced(reduced.text(), "i64 -32768, i64 32767", "i64 -4000, i64 4000")));
}

TEST(Doubles, AFlagIsRefused) {
  EXPECT_TRUE(
      isRejected(replaced(sumOf(4, "0 3328").text(), "%s4 = add", "%s4 = add nsw"), "poison"));
}

TEST(Doubles, ConstantsAgreeWithTheCpu) {
  Summariser summariser({3329});
  Random random;
  Domain domain(summariser, pointGranule, random);
  using Row = std::array<uint16_t, 8>;
  auto known = [&](const Row &row) {
    return domain.constants(std::vector<std::optional<Word>>(row.begin(), row.end()), {16});
  };
  auto expectEqual = [](const VectorRef &model, __m128i real) {
    for (auto [fact, word] : llvm::zip_equal(model->facts, std::bit_cast<Row>(real)))
      ASSERT_EQ(fact.value(), Word{word});
  };
  for (int round = 0; round < 500; ++round) {
    Row x, y;
    for (uint16_t &word : llvm::concat<uint16_t>(x, y))
      word = std::array<uint64_t, 5>{0x8000, 0x8000, 0x7fff, 0xffff, random()}[random() % 5];
    const auto a = std::bit_cast<__m128i>(x), b = std::bit_cast<__m128i>(y);
    // NOLINTBEGIN(portability-simd-intrinsics): the instructions are what is tested.
    expectEqual(domain.multiplyPairs(known(x), known(y), 0), _mm_madd_epi16(a, b));
    expectEqual(domain.addDoubles(Op::Add, known(x), known(y), 0), _mm_add_epi32(a, b));
    expectEqual(domain.addDoubles(Op::Sub, known(x), known(y), 0), _mm_sub_epi32(a, b));
    // NOLINTEND(portability-simd-intrinsics)
  }
}

} // namespace
} // namespace bfly::verify::test
