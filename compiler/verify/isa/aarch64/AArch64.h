// The verifier's row for AArch64.

#pragma once

#include "verify/isa/Isa.h"

namespace bfly::verify::aarch64 {

const Isa &isa();

} // namespace bfly::verify::aarch64
