// Builds high products and double words of 32-bit words from x86's products of even lanes.
//
// One high product takes two of those, a shuffle to bring each operand's odd lanes down, and two
// more to gather the high halves. So values stay apart for as long as they can: a low product that
// only feeds high ones is never gathered, and high products are subtracted before they are. A
// double word is just the two products, which hold both its low words and its high ones.

#pragma once

#include "target/Code.h"

namespace bfly::x86 {

void useEvenProducts(Loop &loop, const Target &target);

} // namespace bfly::x86
