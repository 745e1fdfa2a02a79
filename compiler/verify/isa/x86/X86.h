// The verifier's row for x86-64.

#pragma once

#include "verify/isa/Isa.h"

namespace bfly::verify::x86 {

const Isa &isa();

} // namespace bfly::verify::x86
