// Where to multiply: in which ring, split how far, and modulo which primes.
//
// The costs here are guesses, in vector operations. They only have to keep the good candidates
// among the few that are laid out and judged properly.

#pragma once

#include "ir/Program.h"

namespace bfly {

struct Workload {
  WordType word;
  unsigned lanes = 1;
  unsigned transforms = 3;
  unsigned products = 1;
};

/// The ring's own polynomial, or a cyclic one that is long enough for a product not to wrap.
struct Workspace {
  Ring ring;
  unsigned levels = 0;
  double cost = 0;
};

/// `n` is the length before any padding.
double guessCost(const Ring &ring, unsigned levels, unsigned n, const Workload &workload);

/// Needs a prime modulus. Unless `mayPad`, the ring must be a binomial or have a level.
Workspace bestWorkspace(const Ring &ring, const Workload &workload, bool mayPad = true);

/// The integer is the sum of each digit times the product of the primes before it.
struct Digit {
  Workspace workspace;
  int64_t weight = 1;
  Interval range;
};

/// The cheapest primes that determine every integer of magnitude up to `bound`. Empty if none do.
std::vector<Digit> chooseDigits(const Ring &ring, Integer bound, const Workload &workload);
double costOf(llvm::ArrayRef<Digit> digits);

/// The most terms that a product in Z[x] modulo the ring's polynomial has in one coefficient.
unsigned termsPerCoefficient(const Ring &ring);

} // namespace bfly
