// The parts of the JSON report that tests act on.

#ifndef BFLY_TEST_HARNESS_REPORT_H
#define BFLY_TEST_HARNESS_REPORT_H

#include "harness/Contract.h"

#include <map>

namespace harness {

struct ReportedArgument {
  Range range;
  int64_t scale = 0;
  /// Of one polynomial.
  Values order;
  Values leafExponents;
};

struct ReportedReduction {
  int id = 0;
  std::string reducer;
  /// Empty where the report has none.
  Arguments witness;
};

struct ReportedKernel {
  std::string name;
  std::string symbol;
  std::vector<ReportedArgument> inputs;
  ReportedArgument output;
  /// All of them, if there are several.
  std::vector<ReportedArgument> outputs;
  std::vector<ReportedReduction> reductions;
};

/// Kernels by name.
using Report = std::map<std::string, ReportedKernel>;

Report parseReport(const std::string &text);

} // namespace harness

#endif
