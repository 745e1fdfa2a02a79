// Runs a placed kernel on words, exactly as the emitted code would.

#pragma once

#include "excess/Ranges.h"

namespace bfly {

/// Uses the chains that the ranges have now, sound or not. Returns the output's words.
std::vector<int64_t> simulate(const Ranges &ranges, const Inputs &inputs);

} // namespace bfly
