// Cuts the dataflow into passes over memory.
//
// Steps are fused for as long as they fall into independent blocks of a few vectors. Where that
// ends, or where a value has several users, it is stored and loaded again. Steps that could run at
// the same time get the same depth, so that the polynomials of an array can share their loops.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Sets the depth of each step. Only the deepest write the output, so the output may be one of
/// the arguments. No block is made wider than `widest` vectors.
void cutIntoPasses(Dataflow &flow, unsigned widest);

} // namespace bfly
