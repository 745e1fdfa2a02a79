// The declaration of a ring: which of the known polynomials it has.

#pragma once

#include "front/Scope.h"

namespace bfly {

llvm::Expected<Ring> buildRing(const syntax::Ring &definition, const Scope &scope, WordType word);

} // namespace bfly
