// The portable instructions as C99, with one statement for each.

#pragma once

#include "output/Build.h"

namespace bfly {

/// Prints the build's last variant, whose rows must all have patterns.
std::string emitC(const Build &build);

} // namespace bfly
