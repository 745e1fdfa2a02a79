// Says where a fault lies, and puts it into words.

#pragma once

#include "excess/ranges/Ranges.h"

namespace bfly {

/// The node whose value is out of range: an operand, or the faulty node itself.
NodeId culpritOf(const Ranges &ranges, const Fault &fault);

/// "(0..20000) + (0..50000) in level 3 would overflow, at 0..70000"
/// The ranges must be as they were when the fault was found.
std::string describe(const Ranges &ranges, const Fault &fault);

} // namespace bfly
