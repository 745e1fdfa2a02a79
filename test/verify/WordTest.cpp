// The model of each instruction, against the CPU.

#include "verify/Word.h"
#include "verify/Field.h"

#include <gtest/gtest.h>
#include <immintrin.h>

#include <random>
#include <vector>

namespace bfly::verify {
namespace {

/// Shifts take their count from the first lane.
[[gnu::target("avx2")]] void runOnCpu(Op op, Word *out, const Word *left, const Word *right) {
  const __m256i x = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(left));
  const __m256i y = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(right));
  const __m128i count = _mm_cvtsi32_si128(right[0]);
  const __m256i sign = _mm256_set1_epi16(-32768);
  __m256i r = x;
  // clang-format off
  switch (op) {
  case Op::Add: r = _mm256_add_epi16(x, y); break;
  case Op::Sub: r = _mm256_sub_epi16(x, y); break;
  case Op::Mul: r = _mm256_mullo_epi16(x, y); break;
  case Op::MulHighS: r = _mm256_mulhi_epi16(x, y); break;
  case Op::MulHighU: r = _mm256_mulhi_epu16(x, y); break;
  case Op::MulRound: r = _mm256_mulhrs_epi16(x, y); break;
  case Op::And: r = _mm256_and_si256(x, y); break;
  case Op::Or: r = _mm256_or_si256(x, y); break;
  case Op::Xor: r = _mm256_xor_si256(x, y); break;
  case Op::Shl: r = _mm256_sll_epi16(x, count); break;
  case Op::ShrU: r = _mm256_srl_epi16(x, count); break;
  case Op::ShrS: r = _mm256_sra_epi16(x, count); break;
  case Op::MinS: r = _mm256_min_epi16(x, y); break;
  case Op::MinU: r = _mm256_min_epu16(x, y); break;
  case Op::MaxS: r = _mm256_max_epi16(x, y); break;
  case Op::MaxU: r = _mm256_max_epu16(x, y); break;
  case Op::AddSatS: r = _mm256_adds_epi16(x, y); break;
  case Op::AddSatU: r = _mm256_adds_epu16(x, y); break;
  case Op::SubSatS: r = _mm256_subs_epi16(x, y); break;
  case Op::SubSatU: r = _mm256_subs_epu16(x, y); break;
  case Op::Equal: r = _mm256_cmpeq_epi16(x, y); break;
  case Op::GreaterS: r = _mm256_cmpgt_epi16(x, y); break;
  case Op::GreaterU:
    r = _mm256_cmpgt_epi16(_mm256_xor_si256(x, sign), _mm256_xor_si256(y, sign)); break;
  }
  // clang-format on
  _mm256_storeu_si256(reinterpret_cast<__m256i *>(out), r);
}

TEST(Word, EveryOperationMatchesTheCpu) {
  if (!__builtin_cpu_supports("avx2"))
    GTEST_SKIP() << "this CPU has no AVX2";
  std::mt19937 random(1);
  std::vector<Word> seconds = {0, 1, 2, 0x3fff, 0x4000, 0x7fff, 0x8000, 0x8001, 0xfffe, 0xffff};
  while (seconds.size() < 64)
    seconds.push_back(seconds.size() < 26 ? seconds.size() : random());

  std::vector<Word> x(wordCount), y(wordCount), cpu(wordCount), row(wordCount), single(wordCount);
  for (int32_t i = 0; i < wordCount; ++i)
    x[i] = i;
#define BFLY_ROW(NAME) Op::NAME,
  for (const Op op : {BFLY_WORD_OPS(BFLY_ROW)})
#undef BFLY_ROW
    for (const Word second : seconds) {
      std::fill(y.begin(), y.end(), isShift(op) ? second % wordBits : second);
      for (int32_t i = 0; i < wordCount; i += 16)
        runOnCpu(op, &cpu[i], &x[i], &y[i]);
      for (int32_t i = 0; i < wordCount; ++i)
        single[i] = evaluate(op, x[i], y[i]);
      evaluateRow(op, row.data(), x.data(), y.data(), wordCount);
      ASSERT_TRUE(single == cpu && row == cpu) << "operation " << int(op) << " with " << y[0];
    }
}

TEST(Field, RowsMatchPlainRemainders) {
  std::mt19937 random(2);
  for (const uint32_t q : {2, 3, 251, 257, 3329, 32749, 32771, 65521})
    for (const uint32_t factor : {0U, 1U, q / 2, q - 1, uint32_t(random() % q)}) {
      auto row = [&] {
        std::vector<Residue> values(1003);
        for (Residue &value : values)
          value = random() % 2 != 0 ? q - 1 - random() % 2 : random() % q;
        return values;
      };
      const std::vector<Residue> start = row(), x = row(), y = row();
      std::vector<Residue> multiple = start, product = start;
      Field{q}.addMultiple(multiple.data(), factor, x.data(), x.size());
      Field{q}.addProduct(product.data(), factor, x.data(), y.data(), x.size());
      for (size_t i = 0; i < x.size(); ++i) {
        ASSERT_EQ(multiple[i], (start[i] + uint64_t{factor} * x[i]) % q);
        ASSERT_EQ(product[i], (start[i] + uint64_t{factor} * x[i] * y[i]) % q);
      }
    }
}

} // namespace
} // namespace bfly::verify
