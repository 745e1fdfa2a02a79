// Lays a kernel's constants out in the order of their use.

#pragma once

#include "target/Code.h"

namespace bfly {

/// Fills the table, and gives each constant its address. A constant is repeated only for the
/// loops that it changes with.
void buildTable(Code &code);

} // namespace bfly
