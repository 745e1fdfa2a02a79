// Types, and the orders that they may name.

#pragma once

#include "front/Scope.h"

namespace bfly {

/// A ring or a basis, as a type, has an empty range until one is given. Which argument a cache
/// belongs to is left to the kernel.
llvm::Expected<Type> buildType(const syntax::Type &written, const Scope &scope,
                               const Program &program);

llvm::Expected<Order> buildOrder(const syntax::Order &definition, const Scope &scope,
                                 const Ring &ring);

/// "a polynomial", "a vector of 3", "an array of 3 by 2"
std::string describeShape(llvm::ArrayRef<unsigned> shape);

} // namespace bfly
