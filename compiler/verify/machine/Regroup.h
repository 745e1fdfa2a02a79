// Undoes the reassociation of sums. LLVM may turn (h - u) + (h' - u') into (h + h') - (u + u'),
// which is the same word but parts the two halves of each product.

#pragma once

#include "verify/machine/Domain.h"
#include "verify/machine/Program.h"

namespace bfly::verify {

/// Makes each tree of additions and subtractions whose inner results have no other use into one
/// Sum step. Returns whether there was any.
bool flattenSums(Program &program);

struct SignedVector {
  VectorRef vector;
  bool negated = false;
};

/// Adds the terms in an order that completes routines first. Any order gives the same word.
VectorRef addRegrouped(Values &domain, llvm::SmallVector<SignedVector> terms, uint32_t step);

} // namespace bfly::verify
