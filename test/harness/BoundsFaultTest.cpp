// A documented bound that the code exceeds: `--assert-bounds` checks each one as the kernel runs.

#include "harness/Faults.h"
#include "harness/Inputs.h"

namespace harness {
namespace {

bool mentions(const std::string &text, const std::string &part) {
  return text.find(part) != text.npos;
}

/// Puts one word of each input just outside its range in turn, where a word can hold such a value.
void expectViolationsNamed(const Kernel &kernel) {
  const Contract &contract = kernel.contract;
  Random random(1);
  for (size_t i = 0; i < contract.inputs.size(); ++i) {
    Range range = contract.inputs[i].range;
    for (int64_t word : {range.lo - 1, range.hi + 1}) {
      if (!(range.isUnsigned(contract.bits) ? unsignedWord : signedWord)(contract.bits)
               .contains(word))
        continue;
      Arguments arguments = contract.complete(uniformArguments(contract, random));
      // Only the words that a kernel reads are checked, and a cache is made from only some.
      int last = std::min<int>(contract.ring.n, arguments[i].size()) - 1;
      arguments[i][contract.output.form == Layout::Cache ? last : random.between(0, last)] = word;
      Outcome outcome = runIsolated([&] {
        kernel.runOn(arguments);
        return 0;
      });
      SCOPED_TRACE(contract.symbol + " on " + std::to_string(word) + " printed: " + outcome.err);
      EXPECT_NE(outcome.status, 0);
      EXPECT_TRUE(mentions(outcome.err, contract.symbol));
      EXPECT_TRUE(mentions(outcome.err, std::string("input ") + "abc"[i]));
    }
  }
}

TEST_P(Faults, NoReportedBoundIsExceededAndAViolatedInputIsNamed) {
  const Program &program = subject().program;
  program.compile({"asserting.o"}, {"--assert-bounds"});
  Library library(program.file("asserting.o"));

  for (const Kernel &plain : subject().kernels) {
    Kernel kernel = library.kernel(plain.contract);
    Outcome outcome =
        runIsolated([&] { return std::fputs(kernel.findFault().c_str(), stderr) < 0; });
    EXPECT_EQ(outcome.status, 0) << kernel.contract.symbol;
    EXPECT_EQ(outcome.err, "");
    expectViolationsNamed(kernel);
  }
}

} // namespace
} // namespace harness
