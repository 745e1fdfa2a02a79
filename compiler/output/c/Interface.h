// What a build's kernels show of themselves in any C file.

#pragma once

#include "output/Build.h"
#include "output/c/Names.h"

namespace bfly {

/// With the symbols of the kernels and the names of their arguments taken.
CNames namesOf(const Build &build);

/// A declaration of each kernel, with its visibility.
std::string prototypesOf(const Build &build);

} // namespace bfly
