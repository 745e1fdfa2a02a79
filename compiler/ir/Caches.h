// Caches, which ML-KEM's libraries call a mulcache.
//
// Modulo x^2 - c, the product (a0 + a1 x)(b0 + b1 x) needs b1 c. The cache of b holds that for each
// leaf, and in general each coefficient of a leaf but the first, times the leaf's c.

#pragma once

#include "ir/Plan.h"

namespace bfly {

/// The argument that is the cache of the given one, if there is one.
std::optional<unsigned> findCache(const Kernel &kernel, unsigned argument);

/// For an argument that is a cache, the argument that it is the cache of. For any other, itself.
unsigned sourceOf(const Kernel &kernel, unsigned argument);

/// The index of the value in each word of one polynomial. That is the order itself, less the values
/// that a cache leaves out.
Order storedIndices(const Ring &ring, const Type &type, Order order);

/// The residue of each word of a cache, from the words of the argument that it is the cache of.
std::vector<int64_t> cacheResidues(const Ring &ring, const Plan &plan, unsigned cache,
                                   llvm::ArrayRef<int64_t> source);

} // namespace bfly
