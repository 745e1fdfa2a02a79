// Cuts the dataflow into passes over memory.
//
// Steps are fused for as long as they fall into independent blocks of a few vectors. Where that
// ends, or where a value has several users, it is stored and loaded again. What can run at the same
// time forms one wave, so that the polynomials of an array can share its loops.

#pragma once

#include "layout/Dataflow.h"

namespace bfly {

/// Sets the wave of each part. Only the last wave writes the output, so the output may be one of
/// the arguments. No block is made wider than `widest` vectors.
void cutIntoWaves(Dataflow &flow, unsigned widest);

} // namespace bfly
