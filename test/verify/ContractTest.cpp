// Reading contracts, and what they mean.

#include "Kernel.h"

#include "verify/Definition.h"

#include <numeric>
#include <random>

namespace bfly::verify::test {
namespace {

const std::string copy = Kernel{}.text();

testing::AssertionResult failsWith(const std::string &text, const std::string &words) {
  const std::string message = errorOf(text);
  return testing::AssertionResult(message.find(words) != std::string::npos) << message;
}

TEST(Module, MustBeValidAndAllKernels) {
  EXPECT_TRUE(failsWith("", "no kernel"));
  EXPECT_TRUE(failsWith("param q = 3329;", "not valid IR: line 1"));
  EXPECT_TRUE(failsWith("@t = constant " + std::string(100000, '{'), "nests more than"));
  EXPECT_TRUE(failsWith(Kernel{.body = "%r = add V %r, %x"}.text(), "not valid IR"));
  EXPECT_TRUE(failsWith(copy + "define void @f() { ret void }", "@f has no contract"));
  EXPECT_TRUE(failsWith("module asm \"ret\"\n" + copy, "assembly"));
  EXPECT_TRUE(failsWith("@f = alias void (), ptr @kernel\n" + copy, "alias"));
  EXPECT_TRUE(failsWith("@f = constant ptr @kernel, section \".init_array\"\n" + copy, "run code"));
  EXPECT_TRUE(failsWith(replaced(copy, "!0 = !{i64 1}", "!0 = !{i64 2}"), "format"));
}

TEST(Contract, MustMeanSomething) {
  const char *edits[][3] = {
      {"i64 3329", "i64 3327", "not a prime"},
      {"i64 3329", "i64 65537", "not a prime below 2^16"},
      {"i64 3329", "i64 1", "not a prime"},
      {"i64 3329", "i32 3329", "expected an i64"},
      {"i64 3329", "null", "expected an i64"},
      {R"("n", i64 2)", R"("n", i64 6)", "not a power of two"},
      {R"("n", i64 2)", R"("n", i64 32768)", "not a power of two from 2 to 16384"},
      {R"("n", i64 2)", R"("n", i64 2, i64 2)", "too long"},
      {"\"cyclic", "\"prime", "unknown ring"},
      {"\"cyclic", "\"negacyclic", "does not have order 4"},
      {R"("root", i64 3328)", R"("root", i64 1)", "does not have order 2"},
      {R"("levels", i64 1)", R"("levels", i64 2)", "does not allow 2 levels"},
      {R"("levels", i64 1)", R"("levels", i64 -1)", "does not allow"},
      {R"("bits", i64 16)", R"("bits", i64 32)", "16 bits"},
      {"i64 0, i64 3328", "i64 1, i64 0", "is empty"},
      {"i64 0, i64 3328", "i64 -1, i64 32768", "does not fit"},
      {"i64 0, i64 3328", "i64 0, i64 65536", "does not fit"},
      {R"("scale", i64 1)", R"("scale", i64 6658)", "is 0 mod q"},
      {R"(!"standard")", "[2 x i16] [i16 1, i16 1]", "not a permutation"},
      {R"(!"standard")", "[2 x i16] [i16 1, i16 2]", "not a permutation"},
      {R"(!"standard")", "[3 x i16] [i16 1, i16 0, i16 2]", "not a permutation"},
      {R"("function", !"a")", R"("function", !"b")", "exactly one input"},
      {R"("function", !"a")", R"("function", !{!"/", !"a", !"a"})", "unknown operation"},
      {R"("function", !"a"})", "\"function\", !9}\n!9 = !{!\"+\", !9, !9}", "contains itself"},
      {"!{!2, !3, !5, !6}", "!{!2, !5, !3, !6}", "expected the clause \"input\""},
      {"!{!2, !3, !5, !6}", "!{!2, !5, !6}", "it needs"}};
  for (const auto &[from, to, complaint] : edits)
    EXPECT_TRUE(failsWith(replaced(copy, from, to), complaint)) << to;
}

TEST(Contract, IsPutInWords) {
  const Kernel kernel{
      .b = "-1 1", .outputScale = 5, .function = R"(!{!"-", !"a", !{!"*", !"a", !"b"}})"};
  EXPECT_EQ(
      verdictOf(kernel.text()).contract,
      "  ring    Z_3329[x] / (x^2 - 1)\n"
      "  input   a in 0..3328, split by 1 level with root 3328, in standard order\n"
      "  input   b in -1..1, split by 1 level with root 3328, in standard order\n"
      "  output  out in 0..3328, split by 1 level with root 3328, times 5, in standard order\n"
      "  claim   out = a - (a * b)\n");
}

TEST(Contract, OrderIsPartOfTheClaim) {
  const std::string swapped = replaced(copy, R"(!"standard")", "[2 x i16] [i16 1, i16 0]");
  EXPECT_TRUE(is(Verdict::Refuted, swapped, "not congruent"));
  EXPECT_TRUE(isProved(replaced(swapped, "<2 x i32> <i32 0, i32 1>", "<2 x i32> <i32 1, i32 0>")));
}

/// The polynomial mod x^d - c, term by term.
Samples remainderOf(const Samples &polynomial, unsigned d, Residue c, Field field) {
  Samples rest(d);
  for (unsigned i = 0; i < polynomial.size(); ++i)
    rest[i % d] = field.reduce(rest[i % d] + int64_t{polynomial[i]} * field.power(c, i / d));
  return rest;
}

/// The words of an element, straight from the tables in docs/contract.md.
Samples wordsOf(const Samples &element, const Contract &contract, const Argument &argument) {
  const bool cyclic = contract.ring == Contract::Cyclic;
  Samples standard;
  for (unsigned block = 0; block < 1U << argument.levels; ++block) {
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < argument.levels; ++bit)
      reversed |= (block >> bit & 1) << (argument.levels - 1 - bit);
    const Residue c = contract.field.power(argument.root, cyclic ? reversed : 2 * reversed + 1);
    for (const Residue value :
         remainderOf(element, contract.n >> argument.levels, c, contract.field))
      standard.push_back(value);
  }
  Samples words;
  for (const unsigned index : argument.order)
    words.push_back(contract.field.multiply(argument.scale, standard[index]));
  return words;
}

TEST(Definition, AgreesWithRemaindersAndTheSchoolbookProduct) {
  std::mt19937 random(1);
  constexpr unsigned n = 64;
  // 3 generates the units mod 257.
  const Field field{257};
  for (const Contract::Ring ring : {Contract::Negacyclic, Contract::Cyclic})
    for (unsigned levels = 0; levels <= 6; ++levels) {
      auto argument = [&](unsigned depth) {
        Argument result{"", {}, Residue(1 + random() % 256), depth, 0, std::vector<unsigned>(n)};
        result.root = field.power(3, (ring == Contract::Cyclic ? 256 : 128) >> depth);
        std::iota(result.order.begin(), result.order.end(), 0);
        std::shuffle(result.order.begin(), result.order.end(), random);
        return result;
      };
      const Contract contract{ring,
                              field,
                              n,
                              {argument(levels), argument(6 - levels)},
                              argument(levels),
                              {{Formula::Input, 0}, {Formula::Input, 1}, {Formula::Product, 0, 1}}};
      Samples a(n), b(n), product(2 * n);
      for (unsigned i = 0; i < n; ++i) {
        a[i] = random() % 257;
        b[i] = random() % 257;
      }
      for (unsigned i = 0; i < n; ++i)
        for (unsigned j = 0; j < n; ++j)
          product[i + j] = field.reduce(product[i + j] + a[i] * b[j]);
      product = remainderOf(product, n, ring == Contract::Cyclic ? 1 : 256, field);

      EXPECT_EQ(defineOutput(contract, {wordsOf(a, contract, contract.inputs[0]),
                                        wordsOf(b, contract, contract.inputs[1])}),
                wordsOf(product, contract, contract.output));
    }
}

} // namespace
} // namespace bfly::verify::test
