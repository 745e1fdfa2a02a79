// Where to multiply: in which ring, split how far, and modulo which primes.

#pragma once

#include "plan/Rates.h"

namespace bfly {

/// The ring's own polynomial, or a cyclic one that is long enough for a product not to wrap.
struct Workspace {
  Ring ring;
  unsigned levels = 0;
  double cost = 0;
};

/// n itself, and the shortest lengths with a few factors of 3 that hold a whole product.
std::vector<unsigned> usualLengths(unsigned n);

/// Needs a prime modulus. The ring's own length suits only a binomial, or a ring that splits.
std::optional<Workspace> bestWorkspace(const Ring &ring, llvm::ArrayRef<unsigned> lengths,
                                       const Workload &workload);

/// The primes that have roots for a useful number of levels. Wide words have far more than are
/// needed, so only some with room to spare are taken.
std::vector<int64_t> friendlyPrimes(WordType word);

/// The integer is the sum of each digit times the product of the primes before it.
struct Digit {
  Workspace workspace;
  int64_t weight = 1;
  Interval range;
};

/// The cheapest of the primes that determine every integer of magnitude up to `bound`. Empty if
/// none do.
std::vector<Digit> chooseDigits(const Ring &ring, Integer bound, llvm::ArrayRef<int64_t> primes,
                                const Workload &workload);
double costOf(llvm::ArrayRef<Digit> digits);

} // namespace bfly
