// The parameter sets that the tests try besides the examples.

#ifndef BFLY_TEST_HARNESS_SAMPLES_H
#define BFLY_TEST_HARNESS_SAMPLES_H

#include "harness/Parameters.h"
#include "harness/Random.h"

namespace harness {

/// The least and greatest primes, and those on both sides of each change of strategy. Each comes
/// with the default contract and with a drawn one.
std::vector<Parameters> boundaryPrimes();

/// Every power of two from 2 to 2048 as n, with drawn primes, rings, levels, roots and contracts,
/// and the greatest n.
std::vector<Parameters> everySize();

// Each of these draws all that its name leaves open: q, n, ring, levels, root and ranges.

Parameters drawPowerOfTwoSize(Random &random, const std::string &name);
/// x^n + 1 or x^n - 1, with factors of 3 or more in n.
Parameters drawMixedRadix(Random &random, const std::string &name);
Parameters drawTrinomial(Random &random, const std::string &name);
Parameters drawPrimeRing(Random &random, const std::string &name);
/// Any n and any prime, which seldom has the roots for it.
Parameters drawRootless(Random &random, const std::string &name);
Parameters drawPowerOfTwoModulus(Random &random, const std::string &name);
Parameters drawWideWords(Random &random, const std::string &name);

/// Empty stands for 0..q-1. An input's range, unlike an output's, may hold fewer than q values.
std::optional<Range> drawInputRange(Random &random, int q, int bits);
std::optional<Range> drawOutputRange(Random &random, int q, int bits);

/// The first prime that is 1 mod `modulus`, going from `start` in the direction of `step`; 0 if
/// there is none that such words allow.
int nearestPrime(int start, int step, int modulus, int bits = 16);

} // namespace harness

#endif
