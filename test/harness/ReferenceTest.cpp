// The runtime, and the oracle and judge that every other test believes. None needs the compiler.

#include "bfly/reference.h"
#include "bfly/cpu.h"
#include "harness/Random.h"
#include "harness/Reader.h"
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
  const std::array products{bfly_negacyclic_product, bfly_cyclic_product, bfly_trinomial_product,
                            bfly_prime_product};
  std::vector<int32_t> out(ring.n, -1), left(a.begin(), a.end()), right(b.begin(), b.end());
  products[ring.kind](out.data(), left.data(), right.data(), ring.n, ring.q);
  return {out.begin(), out.end()};
}

TEST(RuntimeProduct, WrapsAsTheRingDoes) {
  // (1 + 2x)(3 + 4x) = 3 + 10x + 8x^2.
  EXPECT_EQ(referenceProduct({17, 2}, {1, 2}, {3, 4}), (Values{12, 10}));
  EXPECT_EQ(referenceProduct({17, 2, Cyclic}, {1, 2}, {3, 4}), (Values{11, 10}));
  EXPECT_EQ(referenceProduct({17, 2, Trinomial}, {1, 2}, {3, 4}), (Values{12, 1}));
  EXPECT_EQ(referenceProduct({17, 2, Prime}, {1, 2}, {3, 4}), (Values{11, 1}));
}

TEST(RuntimeProduct, MatchesOracleOnAnyWords) {
  Random random(1);
  const Values extremes{INT32_MIN, INT32_MAX, -1, 0};
  for (int q : {2, 3329, 8192, 65521, INT32_MAX})
    for (int n : {1, 2, 7, 10, 256})
      for (oracle::Kind kind : {Negacyclic, Cyclic, Trinomial, Prime}) {
        if ((kind == Trinomial && n % 2) || (kind == Prime && n == 1))
          continue;
        Values a(n), b(n);
        for (Values *words : {&a, &b})
          for (int64_t &word : *words)
            word = random.oneIn(2) ? random.pick(extremes) : random.between(-32768, 65535);
        Ring ring{q, n, kind};
        EXPECT_EQ(referenceProduct(ring, a, b), oracle::multiply(ring, a, b)) << q << " " << n;
      }
}

TEST(Oracle, KnowsTheLevelsAndRootsOfTheStandards) {
  EXPECT_EQ(oracle::maxLevels({3329, 256}), 7);
  EXPECT_EQ(oracle::maxLevels({3329, 256, Cyclic}), 8);
  EXPECT_EQ(oracle::maxLevels({12289, 64}), 6);
  EXPECT_EQ(oracle::maxLevels({2, 64, Cyclic}), 0);
  EXPECT_EQ(oracle::roots({3329, 256}, 7).at(0), 17);
  EXPECT_EQ(oracle::roots({12289, 1024}, 10).at(0), 7);
  EXPECT_EQ(oracle::radices({7681, 768, Trinomial}), std::vector(8, 2));
  EXPECT_EQ(oracle::radices({3457, 864, Trinomial}), (std::vector{2, 3, 3, 2, 2, 2, 2}));
  EXPECT_EQ(oracle::maxLevels({257, 64, Trinomial}), 0);
  EXPECT_EQ(oracle::roots({8380417, 256}, 8).at(0), 1753);
  EXPECT_THROW(Basis({3329, 256}, 7, 289), std::invalid_argument);
}

TEST(Oracle, BlocksAreRemaindersInBitReversedOrder) {
  // In Z_17, 2 has order 8 and 4 has order 4. With y = x^2 this is (1 + y) + x (5 + 3y).
  Values a{1, 5, 1, 3, 0, 0, 0, 0};
  Basis negacyclic({17, 8}, 2, 2), cyclic({17, 8, Cyclic}, 2, 4);
  Values at2At15At8At9{3, 11, 16, 16, 9, 12, 10, 15}, at1At16At4At13{2, 8, 0, 2, 5, 0, 14, 10};
  EXPECT_EQ(negacyclic.evaluate(a), at2At15At8At9);
  EXPECT_EQ(negacyclic.interpolate(at2At15At8At9), a);
  EXPECT_EQ(cyclic.evaluate(a), at1At16At4At13);
  EXPECT_EQ(cyclic.interpolate(at1At16At4At13), a);
}

TEST(Oracle, EachSplitListsItsFactorsByRisingExponent) {
  // 2 has order 36 mod 37. The exponents go from 6, 30 to 2, 14, 26, 10, 22, 34, and then halve.
  EXPECT_EQ(Basis({37, 12, Trinomial}, 3, 2).exponents(),
            (Values{1, 19, 7, 25, 13, 31, 5, 23, 11, 29, 17, 35}));
  EXPECT_EQ(Basis({13, 6}, 2, 2).exponents(), (Values{1, 7, 3, 9, 5, 11}));
}

// Were a leaf's modulus no factor of the ring's, an inverse in each leaf would be none in the ring.
TEST(Oracle, InvertsInTheRingLeafByLeaf) {
  for (oracle::Kind kind : {Negacyclic, Cyclic, Trinomial})
    for (int levels = 0; levels <= 4; ++levels) {
      Ring ring{3457, 36, kind};
      Basis basis(ring, levels, oracle::roots(ring, levels).back());
      Values a(ring.n), one(ring.n);
      a[0] = a[5] = 11, a[35] = one[0] = 1;
      bool singular = false;
      Values values = basis.evaluate(a), inverses = basis.invertLeaves(values, singular);
      EXPECT_EQ(oracle::multiply(ring, a, basis.interpolate(inverses)), one);
      EXPECT_FALSE(singular);

      std::fill_n(values.begin(), basis.leafDegree(), 0);
      std::fill_n(inverses.begin(), basis.leafDegree(), 0);
      EXPECT_EQ(basis.invertLeaves(values, singular), inverses);
      EXPECT_TRUE(singular);
    }
}

TEST(Judge, RejectsAWrongResidueAWordOutOfRangeAndAWrongFlag) {
  Contract polymul = Parameters{.ring = {17, 2}}.contracts().back();
  Result expected = polymul.expected({{1, 2}, {3, 4}});
  EXPECT_EQ(polymul.findFault({{12, 10}}, expected), "");
  EXPECT_EQ(polymul.findFault({{12, 11}}, expected),
            "ring_polymul: word 1 is 11, which is not 10 mod 17");
  EXPECT_EQ(polymul.findFault({{-5, 10}}, expected),
            "ring_polymul: word 0 is -5, which is outside 0..16");
  EXPECT_EQ(polymul.findFault({{12, 10}, 1}, expected), "ring_polymul returned 1, not 0");
}

TEST(Judge, ReadsAProgramAsTheManualDoes) {
  std::vector<Contract> contracts = readContracts(R"(
    ring R = Z(17)[x] / (x^4 + 1);  // The root is 4, and the leaves are mod x^2 - 4 and x^2 - 13.
    basis Hat = split(R, levels 1);
    reducer same(x) { let y = x; return y; }
    order Back(p) = n - 1 - p;
    type T = Hat in 0..q-1;
    kernel mix(a: T[2] scale 2) -> T order Back with companions
      = same(sum(i < 2, (i + 2^2 - 3) * a[1 - i])) symbol other;
    kernel fill(a: T) -> T cache = -a;
  )");
  const Contract &mix = contracts.at(0);
  EXPECT_EQ(mix.symbol, "other");
  Result expected = mix.expected({{2, 0, 0, 0, 2, 4, 6, 8}});
  EXPECT_EQ(expected.words, (Values{4, 3, 2, 3}));
  // 17 * 3855 is 2^16 - 1.
  EXPECT_EQ(mix.findFault({{4, 3, 2, 3, -15420, -11565, -7710, -11565}}, expected), "");
  EXPECT_NE(mix.findFault({{4, 3, 2, 3, -15420, -11565, -7710, 11565}}, expected), "");
  EXPECT_EQ(contracts.at(1).expected({{5, 1, 5, 2}}).words, (Values{13, 8}));
}

} // namespace
} // namespace harness
