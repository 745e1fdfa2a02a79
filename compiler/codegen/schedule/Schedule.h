// Searches for the order of each loop's body that the model of the processor runs fastest.
//
// A recipe gives a coarse order (Tiles.h), a fine one (Interleave.h) and the use of registers
// (Registers.h). The search starts from a few plain recipes, and keeps random changes that do no
// harm (Simulate.h). Its budget counts work and not time, so results repeat.

#pragma once

#include "target/Code.h"
#include "target/Core.h"

namespace bfly {

/// The code is one of so many phases, which share the caches for instructions.
void schedule(Code &code, const Cpu &cpu, unsigned phases, uint64_t seed);

/// The cycles of one call, judged from the plain recipes alone.
double estimateCycles(const Code &code, const Cpu &cpu, unsigned phases);

} // namespace bfly
