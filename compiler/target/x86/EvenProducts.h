// Builds high products of 32-bit words from x86's products of even lanes.
//
// One high product takes two of those, a shuffle to bring each operand's odd lanes down, and two
// more to gather the high halves. So values stay apart for as long as they can: a low product that
// only feeds high ones is never gathered, and high products are subtracted before they are.

#pragma once

#include "target/x86/Tables.h"

namespace bfly::x86 {

void splitHighProducts(Loop &loop, Level level);

} // namespace bfly::x86
