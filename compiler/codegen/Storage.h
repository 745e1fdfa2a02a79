// Lets loops work in place. The layout has each pass write to another buffer than it reads, which
// leaves a scheduler free, and costs more stack than a small machine may have.

#pragma once

#include "target/Code.h"

namespace bfly {

/// Moves each temporary into the output or into another temporary, if that changes no result. The
/// code must work on one word at a time, have no table yet, and keep its order from here on.
void shareStorage(Code &code);

} // namespace bfly
