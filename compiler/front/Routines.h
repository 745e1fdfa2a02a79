// Definitions from word operations. Their meaning is derived later, by the analysis.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// Calls to earlier routines are expanded in place. Returns nothing if the `where` clause fails.
llvm::Expected<std::optional<Routine>> buildRoutine(const syntax::Routine &definition,
                                                    const Scope &scope, const Program &program);

} // namespace bfly
