// Puts a fault into words.

#pragma once

#include "excess/ranges/Ranges.h"

namespace bfly {

/// "(0..20000) + (0..50000) in level 3 would overflow, at 0..70000"
/// The ranges must be as they were when the fault was found.
std::string describe(const Ranges &ranges, const Fault &fault);

} // namespace bfly
