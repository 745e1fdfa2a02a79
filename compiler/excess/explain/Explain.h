// Says why each reduction is there, by taking it out and seeing what fails first.

#pragma once

#include "excess/ranges/Ranges.h"

namespace bfly {

/// Gives each reduction its reason. `ranges` holds the placement, and is left as it was.
void explainReductions(Ranges &ranges, Placement &placement);

/// Fails if the compiler had to add to the reductions that the program writes.
llvm::Error requireNoAdditions(Ranges &ranges, const Placement &placement);

} // namespace bfly
