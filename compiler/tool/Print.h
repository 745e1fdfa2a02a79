// Prints the forms that a kernel takes between the stages, for `compile --print`.

#pragma once

#include "tool/Pipeline.h"

namespace bfly {

/// In the order of the pipeline.
std::vector<std::string> formNames();

/// Runs the pipeline only as far as that form.
llvm::Error printForm(Pipeline &pipeline, llvm::StringRef name);

} // namespace bfly
