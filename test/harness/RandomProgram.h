// Programs that nobody would write, for the combinations of features that no example has.

#ifndef BFLY_TEST_HARNESS_RANDOMPROGRAM_H
#define BFLY_TEST_HARNESS_RANDOMPROGRAM_H

#include "harness/Random.h"

#include <string>

namespace harness {

/// A valid program with one kernel. Its ring, butterflies, expression, shapes, ranges, scales,
/// orders and forms are all drawn.
std::string drawProgram(Random &random);

} // namespace harness

#endif
