// Constant elements of the ring, such as 1 + 3 x^5.

#pragma once

#include "ir/Program.h"

#include <map>

namespace bfly {

/// The coefficient of each power of x below n, where that is not 0 mod q.
using SparsePolynomial = std::map<unsigned, int64_t>;

/// a + factor * b.
SparsePolynomial addMultiple(SparsePolynomial a, int64_t factor, const SparsePolynomial &b,
                             const Ring &ring);

// These fail where the result has too many terms.
llvm::Expected<SparsePolynomial> multiply(const SparsePolynomial &a, const SparsePolynomial &b,
                                          const Ring &ring, llvm::SMLoc loc);
llvm::Expected<SparsePolynomial> raise(SparsePolynomial base, Integer exponent, const Ring &ring,
                                       llvm::SMLoc loc);

} // namespace bfly
