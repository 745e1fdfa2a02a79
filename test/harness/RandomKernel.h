// The kernel of a random program: its arguments, their types, and its expression.

#ifndef BFLY_TEST_HARNESS_RANDOMKERNEL_H
#define BFLY_TEST_HARNESS_RANDOMKERNEL_H

#include "harness/Parameters.h"
#include "harness/Random.h"

namespace harness {

/// A kernel named k, for a program that declares the ring R and the order Own. Unless `leafDegree`
/// is 0, the program also has the basis Hat, and the transforms `forward` and `backward`.
std::string drawKernel(Random &random, const Parameters &set, int leafDegree);

/// A reducer of the prelude that applies to this q and word.
std::string drawReducer(Random &random, const Parameters &set);

} // namespace harness

#endif
