// A model of a core that picks an instruction's port only as it issues, as Arm's do.
//
// Each cycle, the oldest instructions that are ready take the ports in turn. So a sum may take the
// one port that multiplies, while another stands idle, and what happens depends on younger
// instructions too. The model therefore goes cycle by cycle.

#pragma once

#include "codegen/schedule/Registers.h"
#include "target/Core.h"

namespace bfly {

/// As `simulate`.
double simulateCycles(const Graph &graph, llvm::ArrayRef<Move> moves, const Core &core,
                      size_t measured);

} // namespace bfly
