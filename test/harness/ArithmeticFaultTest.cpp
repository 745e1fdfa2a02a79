// Wrong results that random inputs and round trips do not show.

#include "harness/Faults.h"
#include "harness/Inputs.h"

#include <algorithm>

namespace harness {
namespace {

// A missing reduction bites only when many words are at the ends of their range, with the signs
// that make one particular sum or difference peak.
TEST_P(Faults, NoOverflowInAnySignPatternOfTheLevels) {
  const Ring &ring = subject().ring();
  for (const Kernel &kernel : subject().kernels)
    for (int mask = 0; mask < ring.n; ++mask)
      for (bool flip : {false, true}) {
        Arguments arguments;
        for (const Layout &input : kernel.contract.inputs)
          arguments.push_back(signPattern(ring, input, mask, flip));
        ASSERT_EQ(kernel.findFault(arguments), "") << "mask " << mask << ", flip " << flip;
      }
}

// An inverse sums all of its inputs into its first outputs, and a reducer can fail on one value.
TEST_P(Faults, NoOverflowOnAnyConstantPolynomial) {
  const Ring &ring = subject().ring();
  for (const Kernel &kernel : subject().kernels) {
    const Contract &contract = kernel.contract;
    Arguments arguments;
    for (const Layout &input : contract.inputs)
      arguments.emplace_back(input.freeWords(ring), input.range.hi);

    // Where a kernel is linear in its first input, one answer from the oracle gives them all.
    std::ranges::fill(arguments[0], 1);
    const Result forOne = contract.expected(arguments);
    Range range = contract.inputs[0].range;
    // There is time for every 16-bit word, and for as many wider ones.
    int64_t step = (range.hi - range.lo) / 65536 + 1;
    for (int64_t constant = range.hi; constant >= range.lo; constant -= step) {
      std::ranges::fill(arguments[0], constant);
      Result expected = forOne;
      for (int64_t &word : expected.words)
        word *= constant;
      if (contract.returnsFlag())
        expected = contract.expected(arguments);
      ASSERT_EQ(contract.findFault(kernel(arguments), expected), "") << "constant " << constant;
    }
  }
}

// A round trip cancels a wrong order or a stray factor. A single 1 does not.
TEST_P(Faults, NoHiddenOrderOrFactorOnUnitVectors) {
  Random random(1);
  for (const Kernel &kernel : subject().kernels) {
    Arguments arguments = uniformArguments(kernel.contract, random);
    for (size_t p = 0; p < arguments[0].size(); ++p) {
      std::ranges::fill(arguments[0], 0);
      arguments[0][p] = 1;
      ASSERT_EQ(kernel.findFault(arguments), "") << "unit vector " << p;
    }
  }
}

TEST_P(Faults, NoReportedContractDiffersFromTheOneAskedFor) {
  Report report = subject().program.report();
  auto expectSame = [](const ReportedArgument &reported, const Layout &layout) {
    EXPECT_EQ(reported.range, layout.range);
    EXPECT_EQ(reported.scale, layout.scale);
    EXPECT_EQ(reported.order, layout.order);
    EXPECT_EQ(reported.leafExponents, layout.basis.exponents());
  };
  EXPECT_EQ(report.size(), subject().kernels.size());
  for (const Kernel &kernel : subject().kernels) {
    const Contract &contract = kernel.contract;
    SCOPED_TRACE(contract.symbol);
    const ReportedKernel &reported = report.at(contract.kernel);
    EXPECT_EQ(reported.symbol, contract.symbol);
    ASSERT_EQ(reported.inputs.size(), contract.inputs.size());
    for (size_t i = 0; i < contract.inputs.size(); ++i)
      expectSame(reported.inputs[i], contract.inputs[i]);
    expectSame(reported.output, contract.output);
  }
}

// The sum of products is wider than what an inverse written for one product expects.
TEST(PipelineFaults, NoOverflowWhenFourProductsEnterAnInverse) {
  Program program(R"(
    version 1;
    ring R = Z(3329)[x] / (x^256 + 1);
    basis Hat = split(R, levels 7, root 17);
    transform backward: Hat -> R { gs levels 6..0; }
    type T = Hat in any;
    kernel dot(a0: T, b0: T, a1: T, b1: T, a2: T, b2: T, a3: T, b3: T) -> R in 0..3328
      = backward(a0 * b0 + a1 * b1 + a2 * b2 + a3 * b3);
  )");
  EXPECT_EQ(program.findFault(), "");
}

// A factor that the program declares is the only one there is.
TEST(PipelineFaults, NoFactorButTheDeclaredOne) {
  Program program(R"(
    version 1;
    ring R = Z(3329)[x] / (x^256 + 1);
    basis Hat = split(R, levels 7, root 17);
    transform backward: Hat -> R { gs levels 6..0; }
    kernel intt(a: Hat in 0..3328 scale 5) -> R in 0..3328 scale 2^16 = backward(a);
  )");
  EXPECT_EQ(program.findFault(), "");
}

} // namespace
} // namespace harness
