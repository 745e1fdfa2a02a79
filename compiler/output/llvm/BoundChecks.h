// The run-time checks of a debug build. They use libc, and branch on data.

#pragma once

#include "ir/Interval.h"

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace bfly {

/// Names `what` on standard error and aborts, unless the first `lanes` words are within `bound`.
llvm::Value *buildBoundCheck(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned lanes,
                             Interval bound, const std::string &what);

} // namespace bfly
