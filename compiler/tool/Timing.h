// Times kernels on this machine, which may be a busy one.

#pragma once

#include "tool/Jit.h"

namespace bfly {

struct Timing {
  double nanoseconds = 0;
  double cycles = 0;
};

/// Times builds of one kernel. They take turns, so that a change in the load hits them all alike.
std::vector<Timing> timeRivals(const Program &program, const Kernel &kernel,
                               llvm::ArrayRef<Jit::Entry> rivals);

} // namespace bfly
