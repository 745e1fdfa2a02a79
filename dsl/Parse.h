// From text to a syntax tree.

#pragma once

#include "dsl/Syntax.h"

#include "llvm/Support/Error.h"

namespace bfly {

constexpr size_t maxProgramBytes = size_t{1} << 20;
constexpr unsigned maxNesting = 200;
/// ANTLR's tree takes about a kilobyte for each. An order of 16384 entries needs a sixth of these.
constexpr size_t maxTokens = 200'000;

/// Stops at the first syntax error. The tree points into `text`, which must outlive it.
llvm::Expected<syntax::File> parse(llvm::StringRef text);

/// The text of the files in dsl/prelude.
llvm::StringRef preludeText();

} // namespace bfly
