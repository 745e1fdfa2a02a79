// From syntax to a ring-level program: names resolved, constants evaluated, contracts checked.

#pragma once

#include "dsl/Syntax.h"
#include "ir/Program.h"

namespace bfly {

/// The prelude is read once the program's ring is known, and sees only its q and n.
llvm::Expected<Program> elaborate(const syntax::File &prelude, const syntax::File &file);

} // namespace bfly
