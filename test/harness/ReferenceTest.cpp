// The runtime, and the oracle and judge that every other test believes. None needs the compiler.

#include "bfly/reference.h"
#include "bfly/cpu.h"
#include "harness/Random.h"
#include "harness/Testing.h"

#include <algorithm>

namespace harness {
namespace {

TEST(RuntimeCpu, AgreesWithTheCompilersDetection) {
  bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                __builtin_cpu_supports("avx512vl");
  EXPECT_EQ(bfly_cpu_features(),
            (__builtin_cpu_supports("avx2") ? BFLY_CPU_AVX2 : 0) | (avx512 ? BFLY_CPU_AVX512 : 0));
}

TEST(RuntimeCpu, EachFeatureNeedsAllOfItsBitsAndNoOthers) {
  const uint32_t all = ~0U;
  auto expected = [](int bit, std::initializer_list<int> avx2, std::initializer_list<int> avx512) {
    auto among = [&](auto bits) { return std::count(bits.begin(), bits.end(), bit); };
    return among(avx2) ? 0 : among(avx512) ? BFLY_CPU_AVX2 : BFLY_CPU_AVX2 | BFLY_CPU_AVX512;
  };
  for (int bit = 0; bit < 32; ++bit) {
    uint32_t without = ~(1U << bit);
    EXPECT_EQ(bfly_cpu_decode(without, all, all), expected(bit, {27, 28}, {})) << bit;
    EXPECT_EQ(bfly_cpu_decode(all, without, all), expected(bit, {5}, {16, 30, 31})) << bit;
    EXPECT_EQ(bfly_cpu_decode(all, all, without), expected(bit, {1, 2}, {5, 6, 7})) << bit;
  }
}

Values referenceProduct(const Ring &ring, const Values &a, const Values &b) {
  Values out(ring.n, -1);
  (ring.cyclic ? bfly_cyclic_product : bfly_negacyclic_product)(out.data(), a.data(), b.data(),
                                                                ring.n, ring.q);
  return out;
}

TEST(RuntimeProduct, WrapsWithTheSignOfTheRing) {
  // (1 + 2x)(3 + 4x) = 3 + 10x + 8x^2.
  EXPECT_EQ(referenceProduct({17, 2, false}, {1, 2}, {3, 4}), (Values{12, 10}));
  EXPECT_EQ(referenceProduct({17, 2, true}, {1, 2}, {3, 4}), (Values{11, 10}));
}

TEST(RuntimeProduct, MatchesOracleOnAnyWords) {
  Random random(1);
  const Values extremes{INT32_MIN, INT32_MAX, -1, 0};
  for (int q : {2, 3329, 8192, 65521, INT32_MAX})
    for (int n : {1, 2, 7, 256})
      for (bool cyclic : {false, true}) {
        Values a(n), b(n);
        for (Values *words : {&a, &b})
          for (int32_t &word : *words)
            word = random.oneIn(2) ? random.pick(extremes) : random.between(-32768, 65535);
        Ring ring{q, n, cyclic};
        EXPECT_EQ(referenceProduct(ring, a, b), oracle::multiply(ring, a, b)) << q << " " << n;
      }
}

TEST(Oracle, KnowsTheLevelsAndRootsOfTheStandards) {
  EXPECT_EQ(oracle::maxLevels({3329, 256}), 7);
  EXPECT_EQ(oracle::maxLevels({3329, 256, true}), 8);
  EXPECT_EQ(oracle::maxLevels({12289, 64}), 6);
  EXPECT_EQ(oracle::maxLevels({2, 64, true}), 0);
  EXPECT_EQ(oracle::roots({3329, 256}, 7).at(0), 17);
  EXPECT_EQ(oracle::roots({12289, 1024}, 10).at(0), 7);
  EXPECT_THROW(oracle::Basis({3329, 256}, 7, 289), std::invalid_argument);
}

TEST(Oracle, BlocksAreRemaindersInBitReversedOrder) {
  // In Z_17, 2 has order 8 and 4 has order 4. With y = x^2 this is (1 + y) + x (5 + 3y).
  Values a{1, 5, 1, 3, 0, 0, 0, 0};
  oracle::Basis negacyclic({17, 8}, 2, 2), cyclic({17, 8, true}, 2, 4);
  Values at2At15At8At9{3, 11, 16, 16, 9, 12, 10, 15}, at1At16At4At13{2, 8, 0, 2, 5, 0, 14, 10};
  EXPECT_EQ(negacyclic.evaluate(a), at2At15At8At9);
  EXPECT_EQ(negacyclic.interpolate(at2At15At8At9), a);
  EXPECT_EQ(cyclic.evaluate(a), at1At16At4At13);
  EXPECT_EQ(cyclic.interpolate(at1At16At4At13), a);
}

TEST(Judge, RejectsAWrongResidueAndAWordOutOfRange) {
  Contract polymul = Parameters{.ring = {17, 2}}.contracts({0, 1}).back();
  Values residues = polymul.expected({{1, 2}, {3, 4}});
  EXPECT_EQ(polymul.findFault({12, 10}, residues), "");
  EXPECT_EQ(polymul.findFault({12, 11}, residues),
            "ring_polymul: word 1 is 11, which is not 10 mod 17");
  EXPECT_EQ(polymul.findFault({-5, 10}, residues),
            "ring_polymul: word 0 is -5, which is outside 0..16");
}

} // namespace
} // namespace harness
