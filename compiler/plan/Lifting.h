// Multiplies over the integers, for a modulus that lacks the roots to do it.
//
// The ranges of its factors bound a product, so its residues modulo a few friendly primes
// determine it. Garner's method finds it digit by digit: the first digit is the product mod p1,
// the second is (product - first) / p1 mod p2, and so on. Each of those is an ordinary kernel
// modulo its own prime, and a last one modulo q adds the digits up.

#pragma once

#include "plan/Routes.h"

namespace bfly {

/// The kernel must have no inverse, and no reduction of its own. Returns nothing if no few of the
/// primes are enough.
/// A factor that is not an argument has phases of its own, unless `batches` has all share theirs.
std::optional<Route> liftToIntegers(const Kernel &kernel, Moduli &moduli, const Rates &rates,
                                    llvm::ArrayRef<int64_t> primes, bool batches);

} // namespace bfly
