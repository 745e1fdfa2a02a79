// Finds inputs on which a kernel really fails without one of its reductions.
//
// A candidate counts only once a simulation of the code shows a wrong or out-of-range result.

#pragma once

#include "excess/explain/Analysed.h"

namespace bfly {

/// The ranges hold the sound placement that the reduction is part of, and are left as they were.
std::optional<Inputs> findWitness(const Analysed &analysed, unsigned phase,
                                  const Reduction &reduction);

} // namespace bfly
