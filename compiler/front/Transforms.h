// Transforms: the order of their levels, and that each butterfly does what its level needs.

#pragma once

#include "front/Scope.h"

namespace bfly {

llvm::Expected<Transform> buildTransform(const syntax::Transform &definition, const Scope &scope,
                                         const Program &program);

} // namespace bfly
