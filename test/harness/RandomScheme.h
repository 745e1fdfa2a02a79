// Random programs with the forms that whole schemes need: encodings, several results, named values,
// calls, constants, powers of x and narrow results.

#pragma once

#include "harness/Random.h"

#include <string>

namespace harness {

std::string drawScheme(Random &random);

} // namespace harness
