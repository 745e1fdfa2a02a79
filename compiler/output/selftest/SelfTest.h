// A C program that checks a build's kernels against their contracts, wherever they end up linked.

#pragma once

#include "output/Build.h"

namespace bfly {

/// `worstCases` has inputs for each kernel, or is empty. The program adds extreme ones of its own.
std::string emitSelfTest(const Build &build, llvm::ArrayRef<std::vector<Inputs>> worstCases);

} // namespace bfly
