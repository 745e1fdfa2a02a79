// Writes out the routines of a placed network as instructions. It decides no arithmetic.

#pragma once

#include "emit/Lower.h"

namespace bfly {

/// The instructions are in the network's order, and constants have no addresses yet.
Code expand(const PlacedKernel &placed, const LowerOptions &options);

} // namespace bfly
