// A model of an out-of-order core, to judge schedules by.
//
// Instructions are renamed in order, and each is bound to the port with the least waiting work.
// It then issues once its operands and that port are ready. An older instruction always wins a
// port, so one pass in program order finds every time. Cycles.h has the cores that pick ports late.

#pragma once

#include "codegen/schedule/Registers.h"

namespace bfly {

/// The cycles of one iteration among many, with all code and data in the nearest caches. It
/// is the mean over at least `measured` instructions.
double simulate(const Graph &graph, llvm::ArrayRef<Move> moves, const Core &core, size_t measured);

} // namespace bfly
