// Expands steps on polynomials into operations on vectors. Work on known zeros is left out, and so
// is work that nothing stores.

#pragma once

#include "layout/Dataflow.h"
#include "layout/Layout.h"

namespace bfly {

void expand(const Steps &steps, const Program &program, const LayoutOptions &options,
            Dataflow &flow);

} // namespace bfly
