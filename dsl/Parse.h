// From text to a syntax tree.

#pragma once

#include "dsl/Syntax.h"

#include "llvm/Support/Error.h"

namespace bfly {

constexpr size_t maxProgramBytes = size_t{1} << 20;
constexpr unsigned maxNesting = 200;

/// Stops at the first syntax error. The tree points into `text`, which must outlive it.
llvm::Expected<syntax::File> parse(llvm::StringRef text);

/// The text of dsl/prelude.bfly.
llvm::StringRef preludeText();

} // namespace bfly
