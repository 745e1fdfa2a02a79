// Lays a kernel out on a target: which word sits in which lane, and when.

#pragma once

#include "ir/Network.h"
#include "target/Target.h"

namespace bfly {

struct LayoutOptions {
  /// Without a target the machine is scalar, and every coefficient has nodes of its own.
  const Target *target = nullptr;
  /// The factor that each Mul node will leave, which the layout cancels.
  int64_t productFactor = 1;
};

Network layOut(const Program &program, const Kernel &kernel, const LayoutOptions &options);

} // namespace bfly
