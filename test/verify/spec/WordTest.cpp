// The model of each instruction, against the CPU.

#include "verify/spec/Word.h"
#include "verify/spec/Field.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

#include <gtest/gtest.h>
#include <immintrin.h>

#include <numeric>
#include <random>
#include <vector>

namespace bfly::verify {
namespace {

/// Shifts take their count from the first lane.
[[gnu::target("avx2")]] void runOnAvx2(Op op, uint16_t *out, const uint16_t *left,
                                       const uint16_t *right) {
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
  // NEON's own, made of x86's. Only a product that saturates comes out as the least word.
  case Op::MulDoubleSat:
  case Op::MulRoundSat:
    r = op == Op::MulRoundSat ? _mm256_mulhrs_epi16(x, y)
                              : _mm256_or_si256(_mm256_slli_epi16(_mm256_mulhi_epi16(x, y), 1),
                                                _mm256_srli_epi16(_mm256_mullo_epi16(x, y), 15));
    r = _mm256_add_epi16(r, _mm256_cmpeq_epi16(r, sign)); break;
  case Op::ShrRound:
    r = right[0] == 0 ? x : _mm256_mulhrs_epi16(x, _mm256_set1_epi16(1 << (15 - right[0] % 16)));
    break;
  }
  // clang-format on
  _mm256_storeu_si256(reinterpret_cast<__m256i *>(out), r);
}

/// Only the multiplies have intrinsics of their own in the IR.
[[gnu::target("avx512bw")]] void runOnAvx512(Op op, uint16_t *out, const uint16_t *left,
                                             const uint16_t *right) {
  const __m512i x = _mm512_loadu_si512(left);
  const __m512i y = _mm512_loadu_si512(right);
  _mm512_storeu_si512(out, op == Op::MulHighS   ? _mm512_mulhi_epi16(x, y)
                           : op == Op::MulHighU ? _mm512_mulhi_epu16(x, y)
                                                : _mm512_mulhrs_epi16(x, y));
}

/// Products are of the even lanes. Returns false if AVX2 has no such operation on 32-bit words.
[[gnu::target("avx2")]] bool runOnAvx2(Op op, uint32_t &out, uint32_t left, uint32_t right) {
  const __m256i x = _mm256_set1_epi32(left);
  const __m256i y = _mm256_set1_epi32(right);
  const __m256i sign = _mm256_set1_epi32(INT32_MIN);
  __m256i r = x;
  // clang-format off
  switch (op) {
  case Op::Add: r = _mm256_add_epi32(x, y); break;
  case Op::Sub: r = _mm256_sub_epi32(x, y); break;
  case Op::Mul: r = _mm256_mullo_epi32(x, y); break;
  case Op::MulHighS: r = _mm256_srli_epi64(_mm256_mul_epi32(x, y), 32); break;
  case Op::MulHighU: r = _mm256_srli_epi64(_mm256_mul_epu32(x, y), 32); break;
  case Op::MulRound:
    r = _mm256_srli_epi64(_mm256_add_epi64(_mm256_mul_epi32(x, y), _mm256_set1_epi64x(1 << 30)), 31);
    break;
  case Op::And: r = _mm256_and_si256(x, y); break;
  case Op::Or: r = _mm256_or_si256(x, y); break;
  case Op::Xor: r = _mm256_xor_si256(x, y); break;
  case Op::Shl: r = _mm256_sllv_epi32(x, y); break;
  case Op::ShrU: r = _mm256_srlv_epi32(x, y); break;
  case Op::ShrS: r = _mm256_srav_epi32(x, y); break;
  case Op::MinS: r = _mm256_min_epi32(x, y); break;
  case Op::MinU: r = _mm256_min_epu32(x, y); break;
  case Op::MaxS: r = _mm256_max_epi32(x, y); break;
  case Op::MaxU: r = _mm256_max_epu32(x, y); break;
  case Op::Equal: r = _mm256_cmpeq_epi32(x, y); break;
  case Op::GreaterS: r = _mm256_cmpgt_epi32(x, y); break;
  case Op::GreaterU:
    r = _mm256_cmpgt_epi32(_mm256_xor_si256(x, sign), _mm256_xor_si256(y, sign)); break;
  default: return false;
  }
  // clang-format on
  out = _mm256_extract_epi32(r, 0);
  return true;
}

/// The operations that AVX2 lacks for 32 bits.
uint32_t byDefinition(Op op, uint32_t left, uint32_t right) {
  const llvm::APInt x(32, left), y(32, right);
  if (op == Op::ShrRound)
    return (x.sext(96) + ((uint64_t{1} << right) / 2)).ashr(right).trunc(32).getZExtValue();
  if (op == Op::MulDoubleSat || op == Op::MulRoundSat)
    return (x.sext(96) * y.sext(96) * 2 + (op == Op::MulRoundSat ? 1U << 31 : 0))
        .ashr(32)
        .truncSSat(32)
        .getZExtValue();
  return (op == Op::AddSatS   ? x.sadd_sat(y)
          : op == Op::AddSatU ? x.uadd_sat(y)
          : op == Op::SubSatS ? x.ssub_sat(y)
                              : x.usub_sat(y))
      .getZExtValue();
}

#define BFLY_ROW(NAME) Op::NAME,
constexpr Op allOps[] = {BFLY_WORD_OPS(BFLY_ROW)};
#undef BFLY_ROW

/// The ends of the signed and unsigned words, every shift count, and some random words.
template <typename T> std::vector<T> telling() {
  std::mt19937 random(1);
  constexpr T top = T{1} << (8 * sizeof(T) - 1);
  std::vector<T> words = {top / 2 - 1, top / 2, top - 1, top, top + 1, T(-2), T(-1)};
  while (words.size() < 64)
    words.push_back(words.size() < 39 ? words.size() - 7 : random());
  return words;
}

/// Every first operand, against each telling second one.
void expectModelled(llvm::ArrayRef<Op> ops, size_t lanes,
                    void (*runOnCpu)(Op, uint16_t *, const uint16_t *, const uint16_t *)) {
  constexpr size_t count = 1 << 16;
  std::vector<uint16_t> x(count), y(count), cpu(count), row(count), single(count);
  std::iota(x.begin(), x.end(), 0);
  for (const Op op : ops)
    for (const uint16_t second : telling<uint16_t>()) {
      std::fill(y.begin(), y.end(), isShift(op) ? second % 16 : second);
      for (size_t i = 0; i < count; i += lanes)
        runOnCpu(op, &cpu[i], &x[i], &y[i]);
      for (size_t i = 0; i < count; ++i)
        single[i] = Width{16}.evaluate(op, x[i], y[i]);
      evaluateRow(op, row.data(), x.data(), y.data(), count);
      ASSERT_TRUE(single == cpu && row == cpu) << "operation " << int(op) << " with " << y[0];
    }
}

TEST(Word, EveryOperationMatchesTheCpu) {
  if (!__builtin_cpu_supports("avx2"))
    GTEST_SKIP() << "this CPU has no AVX2";
  expectModelled(allOps, 16, runOnAvx2);
}

TEST(Word, TheMultipliesMatchAvx512) {
  if (!__builtin_cpu_supports("avx512bw"))
    GTEST_SKIP() << "this CPU has no AVX-512";
  expectModelled({Op::MulHighS, Op::MulHighU, Op::MulRound}, 32, runOnAvx512);
}

TEST(Word, EveryOperationOn32BitsMatchesTheCpu) {
  if (!__builtin_cpu_supports("avx2"))
    GTEST_SKIP() << "this CPU has no AVX2";
  const std::vector<uint32_t> x = telling<uint32_t>();
  for (const Op op : allOps)
    for (const uint32_t second : x) {
      const std::vector<uint32_t> y(x.size(), isShift(op) ? second % 32 : second);
      std::vector<uint32_t> row(x.size());
      evaluateRow(op, row.data(), x.data(), y.data(), x.size());
      for (size_t i = 0; i < x.size(); ++i) {
        uint32_t wanted = 0;
        if (!runOnAvx2(op, wanted, x[i], y[i]))
          wanted = byDefinition(op, x[i], y[i]);
        ASSERT_TRUE(row[i] == wanted && Width{32}.evaluate(op, x[i], y[i]) == wanted)
            << "operation " << int(op) << " on " << x[i] << " and " << y[i];
      }
    }
}

TEST(Field, RowsMatchPlainRemainders) {
  std::mt19937 random(2);
  for (const uint32_t q : {2, 3, 257, 3329, 8192, 65521, 8380417, 1073741789})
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
        ASSERT_EQ(product[i], (start[i] + uint64_t{factor} * x[i] % q * y[i]) % q);
      }
    }
}

} // namespace
} // namespace bfly::verify
