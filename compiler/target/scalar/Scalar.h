// The scalar target. It belongs to no instruction set: its product is C.

#pragma once

#include "target/Architecture.h"

namespace bfly::scalar {

/// To be proved, run and timed, its code is also written as IR, which needs some platform.
Target makeTarget(const Platform &platform);

std::vector<Cpu> cpus();

} // namespace bfly::scalar
