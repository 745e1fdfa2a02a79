// Inputs that provoke overflow. Uniform words almost never do: sums of them stay near the middle.

#ifndef BFLY_TEST_HARNESS_INPUTS_H
#define BFLY_TEST_HARNESS_INPUTS_H

#include "harness/Contract.h"
#include "harness/Random.h"

namespace harness {

/// Every word at an end of its range. The parity of `mask` over the word's place in the standard
/// order picks the end, so each bit of the mask moves the peak from one level's sums to its
/// differences.
Values signPattern(const Ring &ring, const Layout &layout, unsigned mask, bool flip);

Arguments uniformArguments(const Contract &contract, Random &random);

/// The sign patterns of single levels, the operands with the greatest integer products, leaves with
/// no inverse, random choices of ends, values beside multiples of q, and uniform words. Always the
/// same for a contract.
std::vector<Arguments> extremeAndRandomArguments(const Contract &contract);

} // namespace harness

#endif
