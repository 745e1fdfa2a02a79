// Reads a program with all that it imports, and replaces the parameters that the command line
// names.

#pragma once

#include "dsl/Syntax.h"
#include "tool/Options.h"

namespace bfly {

/// `text` is among the session's sources, and comes from `options.file`. The result has no imports.
llvm::Expected<syntax::File> readProgram(Session &session, const ProgramOptions &options,
                                         llvm::StringRef text);

} // namespace bfly
