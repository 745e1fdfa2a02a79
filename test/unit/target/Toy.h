// A made-up instruction set, which shows that a target is only a table.

#pragma once

#include "target/Architecture.h"

namespace bfly::test {

/// It has one target: 12 registers of 64 bits, with a multiply-add and a multiply-subtract, and no
/// minimum, saturating sum or rounded product.
const Architecture &toyArchitecture();

} // namespace bfly::test
