// Finds which transform a linear function is, from its results on unit vectors.

#pragma once

#include "verify/machine/Graph.h"
#include "verify/spec/Contract.h"

namespace bfly::verify {

/// One digit of a position p: weight * (floor(p / stride) % radix).
struct Digit {
  unsigned stride = 1;
  unsigned radix = 1;
  int64_t weight = 0;
};

/// The digits whose sum with order[0] is order[p], if there are any.
std::optional<std::vector<Digit>> digitsOf(llvm::ArrayRef<unsigned> order);

/// Sets the bases, the orders and the scale of a contract that has one input and gives it back.
/// Returns false if the function is no such thing. This is a guess, for the judge to prove.
bool recognise(const Trace &trace, Contract &contract);

} // namespace bfly::verify
