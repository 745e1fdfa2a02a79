// Packs constants that are the same in every lane into the lanes of a few vectors, where the target
// can multiply by one lane of a register. A loop then loads one vector for several twiddles.

#pragma once

#include "target/Code.h"

namespace bfly {

void packElements(Loop &loop);

} // namespace bfly
