// GoogleTest, taught to print and name parameter sets.

#ifndef BFLY_TEST_HARNESS_TESTING_H
#define BFLY_TEST_HARNESS_TESTING_H

#include "harness/Parameters.h"

#include <gtest/gtest.h>

namespace harness {

/// So a failure shows the command that writes its program.
inline std::ostream &operator<<(std::ostream &stream, const Parameters &set) {
  return stream << "bfly new " << toString(set.options());
}

using ParameterTest = testing::TestWithParam<Parameters>;

inline std::string nameOf(const testing::TestParamInfo<Parameters> &info) {
  return info.param.name;
}

} // namespace harness

#endif
