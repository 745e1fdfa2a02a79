// From syntax to a ring-level program: names resolved, constants evaluated, contracts checked.

#pragma once

#include "dsl/Syntax.h"
#include "ir/Program.h"

namespace bfly {

/// The prelude is read once the program's ring is known, and sees only its q and n.
llvm::Expected<Program> elaborate(const syntax::File &prelude, const syntax::File &file);

/// A program with the prelude's definitions for a ring, and nothing else.
llvm::Expected<Program> elaboratePrelude(const syntax::File &prelude, const Ring &ring,
                                         WordType word);

} // namespace bfly
