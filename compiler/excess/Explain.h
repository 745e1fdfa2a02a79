// Says why each reduction is there, by taking it out and seeing what fails first.

#pragma once

#include "excess/Ranges.h"

namespace bfly {

/// "the sum ... at level 3 of backward would reach ..., which overflows a word"
/// The ranges must be as they were when the fault was found.
std::string describe(const Ranges &ranges, const Fault &fault);

/// Lists the reductions of a sound placement, without their ids and reasons.
std::vector<Reduction> listReductions(const Ranges &ranges);

/// What would go wrong without one of them.
std::string explain(Ranges &ranges, const Reduction &reduction);

} // namespace bfly
