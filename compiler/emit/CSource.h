// The portable instructions as C99, with one statement for each.

#pragma once

#include "emit/Build.h"

namespace bfly {

/// Prints the build's last variant, whose target must not be native.
std::string emitC(const Build &build);

} // namespace bfly
