// Builds double words of 16-bit words from vpmaddwd, which multiplies two neighbouring lanes and
// adds the products.
//
// So a b + c d takes one instruction for half the lanes, once each word of a lies beside its word
// of c, and b beside d. Where the layout has kept them so, nothing has to move. Otherwise two
// unpacks bring two vectors together.

#pragma once

#include "target/Code.h"

namespace bfly::x86 {

void usePairProducts(Loop &loop, const Target &target);

} // namespace bfly::x86
