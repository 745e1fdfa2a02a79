// Builds double words from NEON's long multiplies, each of which takes half the lanes.
//
// A vector of double words is two registers, for the lower lanes and for the upper. A sum of
// products becomes one chain, in which each multiply adds to the last. An unzip of the two
// registers then gives the low words or the high ones, in their own lanes.

#pragma once

#include "target/Code.h"

namespace bfly::aarch64 {

void useLongProducts(Loop &loop, const Target &target);

} // namespace bfly::aarch64
