// Finds inputs on which a kernel really fails without one of its reductions.
//
// The two inputs of a butterfly depend on disjoint coefficients, so each can be driven to an
// extreme by itself, by walking back from the fault to the kernel's arguments. A candidate counts
// only once a simulation of the code shows a wrong or out-of-range result.

#pragma once

#include "excess/ranges/Ranges.h"

namespace bfly {

/// `ranges` holds the sound placement that the reduction is part of, and is left as it was.
/// A kernel that takes a cache has no witnesses.
std::optional<Inputs> findWitness(Ranges &ranges, const Reduction &reduction);

} // namespace bfly
