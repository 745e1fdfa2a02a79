// Outputs whose range holds fewer than q values.
//
// Let the function, computed over the integers, stay within such a range lo..hi. A word in
// hi - q + 1..lo + q - 1 that is congruent to it is then less than q away from it, and so equal. So
// it is enough to prove that wider range.

#pragma once

#include "verify/spec/Contract.h"

namespace bfly::verify {

/// A contract that implies the given one, with those wider ranges wherever they will do.
Contract widenNarrowOutputs(Contract contract);

} // namespace bfly::verify
