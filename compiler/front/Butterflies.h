// Definitions of butterflies. Whether one is right depends on its use, so transforms check that.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// Returns nothing if the `where` clause fails.
llvm::Expected<std::optional<Butterfly>> buildButterfly(const syntax::Routine &definition,
                                                        const Scope &scope, const Program &program);

} // namespace bfly
