// Programs at the edges of the language, which a drawn one would seldom be.

#include "harness/Testing.h"

#include <algorithm>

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
    transform rescaling: Hat -> R { gs levels 4..1; rescale; gs level 0; }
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

/// One that lit tests too, for what the compiler says of it.
Case fromFile(std::string name) {
  const std::string text = readFile(BFLY_SOURCE_DIR "/test/lit/cases/Inputs/" + name + ".bfly");
  std::ranges::replace(name, '-', '_');
  return {name, text};
}

std::vector<Case> corners() {
  return {
      fromFile("montgomery-scale"),
      fromFile("long-leaf"),
      fromFile("low-window"),
      fromFile("power-of-two-sum"),
      fromFile("constant-inverse"),
      fromFile("zero-operand"),
      fromFile("long-sum"),
      fromFile("slow-inverse"),
      fromFile("narrow-inverse"),
      // Arrays that are large enough to run in rounds.
      withTwoBases(
          "rounds_share_a_factor",
          "(a: P[40], s: P) -> P[40] = each(i < 40, backward(forward(a[i]) * forward(s)))"),
      withTwoBases(
          "rounds_of_rows",
          "(a: T[40][2], s: P[2]) -> T[40] = each(i < 40, sum(j < 2, a[i][j] * forward(s[j])))"),
      withTwoBases("rounds_of_pairs",
                   "(a: P[20][2]) -> T[20][2] = each(i < 20, each(j < 2, forward(a[i][1 - j])))"),
      withTwoBases("rounds_going_down",
                   "(a: P[40]) -> T[40] with companions = each(i < 40, forward(a[i]))"),
      withTwoBases(
          "rounds_with_a_cache",
          "(a: T[80], b: T[80], c: T[80] cache of b) -> T[80] = each(i < 80, a[i] * b[i])"),
      withTwoBases("rounds_with_a_flag",
                   "(a: T[40], b: T) -> T[40] = each(i < 40, inverse(a[i]) + inverse(b))"),
      withTwoBases("too_tangled_for_rounds",
                   "(a: P[40]) -> T[40] = each(i < 40, forward(a[39 - i]))"),
      {"many_computed_factors",
       "ring R = Z(8192)[x] / (x^16 + 1); kernel k(a: R[40] in 0..q-1, b: R[40] in 0..q-1)"
       " -> R in 0..q-1 = sum(j < 40, (a[j] + b[j]) * mask(a[j] - b[j]));"},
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
      withTwoBases("rescaled", "(a: T, b: T) -> P scale 5 = rescaling(a * b)"),
      {"inverse_of_an_inverse", "ring R = Z(293)[x] / (x^4 - 1); basis Hat = split(R);"
                                "kernel k(a: Hat in any) -> Hat in 0..q-1 = inverse(inverse(a));"},
      {"factors_of_two_degrees",
       "ring R = Z(256)[x] / (x^16 + 1); kernel k(a: R[4] in 0..q-1)"
       " -> R[4] in 0..q-1 = each(i < 4, (a[i] + a[0]) * (a[i] * a[1]));"},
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
