// What each program in examples/ must compute, written down apart from the program itself.

#ifndef BFLY_TEST_HARNESS_EXAMPLES_H
#define BFLY_TEST_HARNESS_EXAMPLES_H

#include "harness/Program.h"

namespace harness {

/// Each is named after its file.
std::vector<Parameters> examples();

Program loadExample(const std::string &name);

} // namespace harness

#endif
