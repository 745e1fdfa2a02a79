// The scalar target's kernels as C90: plain loops over tables of twiddles.

#pragma once

#include "output/Build.h"

namespace bfly {

std::string emitScalarC(const Build &build);

} // namespace bfly
