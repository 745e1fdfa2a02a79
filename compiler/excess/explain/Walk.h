// Aims a phase's arguments at a fault.
//
// The two inputs of a butterfly depend on disjoint coefficients, so each can be driven to an
// extreme by itself, by walking back from the fault to the arguments.

#pragma once

#include "excess/explain/Draft.h"

namespace bfly {

/// The elements of the faulty node, from the one that reaches farthest in the direction of `sign`.
std::vector<unsigned> mostExtreme(const Ranges &ranges, const Fault &fault, int sign);

/// Drives the faulty value of one element up or down. The draft has a list for each argument of the
/// phase. Each step of the walk uses up fuel.
Draft walkBack(const Ranges &ranges, const Fault &fault, unsigned element, int sign,
               std::mt19937 &random, int64_t &fuel);

} // namespace bfly
