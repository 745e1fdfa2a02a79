// What fetching and decoding add to a loop: its branches, and code that outgrows the caches.

#pragma once

#include "ir/Network.h"
#include "target/Core.h"

namespace bfly {

/// The cycles of a whole pass, whose body has `size` instructions and would take `running` cycles
/// if they were always at hand. `footprint` instructions run between one call of it and the next.
double passCycles(const Pass &pass, double running, size_t size, size_t footprint,
                  const Core &core);

} // namespace bfly
