// A family of processors: all that its folder offers to the rest of the compiler.

#pragma once

#include "target/Core.h"

namespace bfly {

struct Architecture {
  /// The fastest first. A dispatching build has them all, and the last runs on any processor.
  std::vector<const Target *> targets;
  /// The one to use if none is asked for. A dispatching build takes its private orders.
  const Target *standard = nullptr;
  /// The first is the default.
  std::vector<Cpu> cpus;
};

} // namespace bfly
