// The parameter sets that the tests try besides the examples. Each has a name of its own.

#ifndef BFLY_TEST_HARNESS_SAMPLES_H
#define BFLY_TEST_HARNESS_SAMPLES_H

#include "harness/Parameters.h"

namespace harness {

/// The least and greatest primes, and those on both sides of each change of strategy. Each comes
/// with the default contract and with a drawn one.
std::vector<Parameters> boundaryPrimes();

/// Every n from 2 to 16384, with drawn primes, rings, levels, roots and contracts.
std::vector<Parameters> everySize();

/// Drawn in every respect. The environment variables BFLY_SEED and BFLY_SAMPLES choose another
/// sample, or a larger one.
std::vector<Parameters> seededSample();

} // namespace harness

#endif
