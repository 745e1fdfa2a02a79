// Wrong results that random inputs and round trips do not show.

#include "harness/Faults.h"
#include "harness/Inputs.h"

namespace harness {
namespace {

// A missing reduction bites only when many words are at the ends of their range, with the signs
// that make one particular sum or difference peak.
TEST_P(Faults, NoOverflowInAnySignPatternOfTheLevels) {
  int n = GetParam().ring.n;
  for (const Kernel &kernel : subject().kernels)
    for (int mask = 0; mask < n; ++mask)
      for (bool flip : {false, true}) {
        Arguments arguments;
        for (const Layout &input : kernel.contract.inputs)
          arguments.push_back(signPattern(input, mask, flip));
        ASSERT_EQ(kernel.findFault(arguments), "") << "mask " << mask << ", flip " << flip;
      }
}

// An inverse sums all of its inputs into its first outputs, and a reducer can fail on one value.
TEST_P(Faults, NoOverflowOnAnyConstantPolynomial) {
  const Ring &ring = GetParam().ring;
  for (const Kernel &kernel : subject().kernels) {
    const Contract &contract = kernel.contract;
    Arguments arguments;
    for (const Layout &input : contract.inputs)
      arguments.emplace_back(ring.n, input.range.hi);

    // Each kernel is linear in its first input, so one answer from the oracle gives them all.
    arguments[0].assign(ring.n, 1);
    const Values forOne = contract.expected(arguments);
    Range range = contract.inputs[0].range;
    Values residues(ring.n);
    for (int constant = range.lo; constant <= range.hi; ++constant) {
      arguments[0].assign(ring.n, constant);
      uint32_t factor = oracle::residue(constant, ring.q);
      for (int p = 0; p < ring.n; ++p)
        residues[p] = factor * forOne[p] % ring.q;
      ASSERT_EQ(contract.findFault(kernel(arguments), residues), "") << "constant " << constant;
    }
  }
}

// A round trip cancels a wrong order or a stray factor. A single 1 does not.
TEST_P(Faults, NoHiddenOrderOrFactorOnUnitVectors) {
  int n = GetParam().ring.n;
  Random random(1);
  for (const Kernel &kernel : subject().kernels) {
    Arguments arguments = uniformArguments(kernel.contract, random);
    for (int p = 0; p < n; ++p) {
      arguments[0].assign(n, 0);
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
  Parameters set{.ring = {3329, 256}, .nttInput = AnyWord};
  Program program(set, R"(
    version 1;
    ring R = Z(3329)[x] / (x^256 + 1);
    basis Hat = split(R, levels 7, root 17);
    transform backward: Hat -> R { gs levels 6..0; }
    type T = Hat in any;
    kernel dot(a0: T, b0: T, a1: T, b1: T, a2: T, b2: T, a3: T, b3: T) -> R in 0..3328
      = backward(a0 * b0 + a1 * b1 + a2 * b2 + a3 * b3);
  )");
  Contract dot = program.contracts()[1];
  dot.symbol = "ring_dot";
  dot.inputs.resize(8, dot.inputs[0]);
  dot.terms = {{0, 1}, {2, 3}, {4, 5}, {6, 7}};

  program.compile({"dot.o"});
  EXPECT_EQ(Library(program.file("dot.o")).kernel(dot).findFault(), "");
}

// A factor that the program declares is the only one there is.
TEST(PipelineFaults, NoFactorButTheDeclaredOne) {
  Parameters set{.ring = {3329, 256}};
  Program program(set, R"(
    version 1;
    ring R = Z(3329)[x] / (x^256 + 1);
    basis Hat = split(R, levels 7, root 17);
    transform backward: Hat -> R { gs levels 6..0; }
    kernel intt(a: Hat in 0..3328 scale 5) -> R in 0..3328 scale 2^16 = backward(a);
  )");
  Contract intt = program.contracts()[1];
  intt.inputs[0].scale = 5;
  intt.output.scale = 1 << 16;

  program.compile({"intt.o"});
  EXPECT_EQ(Library(program.file("intt.o")).kernel(intt).findFault(), "");
}

} // namespace
} // namespace harness
