// Programs at the edges of the language, which a drawn one would seldom be.

#include "harness/Testing.h"

namespace harness {
namespace {

Case withTwoBases(const std::string &name, const std::string &kernel) {
  return {name, R"(
    ring R = Z(769)[x] / (x^64 + 1);
    basis Hat = split(R, levels 5);
    basis Coarse = split(R, levels 3);
    transform forward: R -> Hat { ct levels 0..4; }
    transform backward: Hat -> R { gs levels 4..0; }
    transform join: Coarse -> R { ct levels 2..0; }
    type P = R in 0..q-1;
    type T = Hat in 0..q-1;
    type Pair = T[2];
    kernel k)" + kernel +
                    ";"};
}

Case inversion(const std::string &name, const std::string &ring, const std::string &input) {
  return {name, "ring R = " + ring + "; basis Hat = split(R); kernel k(a: Hat in " + input +
                    ") -> Hat in 0..q-1 = inverse(a);"};
}

std::string mostArguments() {
  std::string arguments = "a0: T", sum = "a0";
  for (int i = 1; i < 32; ++i) {
    arguments += ", a" + std::to_string(i) + ": T";
    sum += (i % 2 ? " * a" : " + a") + std::to_string(i);
  }
  return "(" + arguments + ") -> T = " + sum;
}

std::vector<Case> corners() {
  return {
      withTwoBases("two_private_orders", "(a: T order any, b: Coarse in any order any)"
                                         " -> T order any = a + forward(join(b * b))"),
      withTwoBases("reversal", "(a: P[3]) -> P[3] = each(i < 3, a[2 - i])"),
      withTwoBases("transpose",
                   "(a: T[2][2]) -> P[2][2] = each(i < 2, each(j < 2, backward(a[j][i])))"),
      withTwoBases("whole_vectors",
                   "(a: Pair[3], b: P) -> P[2] = backward(a[2] * forward(b) - a[0])"),
      withTwoBases("cancelling", "(a: T, b: T) -> T = a - a + (b * a - a * b)"),
      withTwoBases("constant_inputs", "(a: R in 0..0, b: R in 5..5) -> T = forward(a + b * b)"),
      withTwoBases("unused_inputs", "(a: T, b: T, c: T cache of b) -> T = -a"),
      withTwoBases("cached_square", "(a: T scale 9, c: T scale 4 cache of a) -> T = a * a"),
      withTwoBases("inverse_of_zero", "(a: T) -> T = inverse(a - a)"),
      withTwoBases("nested_inverses",
                   "(a: Pair) -> Pair = each(i < 2, inverse(inverse(a[i]) + a[1 - i]))"),
      withTwoBases("most_arguments", mostArguments()),
      inversion("inverse_mod_2", "Z(2)[x] / (x^2 + 1)", "any"),
      inversion("inverse_mod_3", "Z(3)[x] / (x^2 - 1)", "any"),
      inversion("inverse_of_small_words", "Z(769)[x] / (x^32 + 1)", "0..2"),
      inversion("inverse_without_headroom", "Z(65521)[x] / (x^32 + 1)", "0..65535"),
      Parameters{.name = "least_prime_ring", .ring = {4, 2, Prime}},
      Parameters{.name = "least_trinomial", .ring = {7, 2, Trinomial}},
      Parameters{.name = "one_radix_3_level", .ring = {19, 3, Cyclic}},
      Parameters{.name = "most_primes", .ring = {65521, 97, Prime}, .input = AnyWord},
      Parameters{.name = "greatest_power_of_two",
                 .ring = {32768, 101, Cyclic},
                 .input = unsignedWord(16),
                 .output = Range{32768, 65535}},
  };
}

using Corner = CaseTest;

TEST_P(Corner, MatchesOracle) { EXPECT_EQ(GetParam().load().findFault(), ""); }

INSTANTIATE_TEST_SUITE_P(, Corner, testing::ValuesIn(corners()), nameOf);

} // namespace
} // namespace harness
