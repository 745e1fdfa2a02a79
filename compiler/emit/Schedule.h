// Orders the instructions of a loop's body.
//
// The processor reorders too, but only within a small window, and one butterfly is a chain of
// dependent multiplies. So the body is list scheduled against the processor's ports, which starts
// each butterfly while the last few are still in flight. Looking only a short way ahead keeps the
// number of live values near the number of registers.

#pragma once

#include "emit/Code.h"
#include "target/Target.h"

namespace bfly {

void schedule(Loop &loop, const Cpu &cpu);

} // namespace bfly
