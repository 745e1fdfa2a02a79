// The end of the pipeline: from scheduled code to IR that the verifier has proved.

#pragma once

#include "tool/Pipeline.h"

namespace bfly {

/// If `unproved` gives a reason not to try for a proof, or the options do, it warns.
llvm::Expected<std::string> emitProved(const Pipeline &pipeline, const Build &build,
                                       llvm::StringRef unproved = "");

/// The same, but a kernel that is not proved gets a strategy that is, unless the user chose one.
llvm::Expected<std::string> emitOrReplan(Pipeline &pipeline, Build &build,
                                         llvm::StringRef unproved = "");

} // namespace bfly
