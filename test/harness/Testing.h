// The programs that tests take as parameters, which GoogleTest is taught to print and name.

#ifndef BFLY_TEST_HARNESS_TESTING_H
#define BFLY_TEST_HARNESS_TESTING_H

#include "harness/Program.h"

#include <gtest/gtest.h>

namespace harness {

/// The options of `bfly new`, or else a program's text.
struct Case {
  Case(const Parameters &set) : name(set.name), set(set) {}
  Case(std::string name, std::string text) : name(std::move(name)), text(std::move(text)) {}

  Program load(const Command &flags = {}) const {
    return set ? Program(*set, flags) : Program(text, flags);
  }

  std::string name;
  std::optional<Parameters> set;
  std::string text;
};

/// So a failure shows its program, or the command that writes it.
inline std::ostream &operator<<(std::ostream &stream, const Case &test) {
  return stream << (test.set ? "bfly new " + toString(test.set->options()) : "\n" + test.text);
}

using CaseTest = testing::TestWithParam<Case>;

inline std::string nameOf(const testing::TestParamInfo<Case> &info) { return info.param.name; }

} // namespace harness

#endif
