// A range of values, as the JSON formats give it.

#pragma once

#include "ir/Interval.h"

#include "llvm/Support/JSON.h"

namespace bfly {

/// Its two ends, or null if it is empty.
inline llvm::json::Value toJson(Interval range) {
  return range.empty() ? llvm::json::Value(nullptr) : llvm::json::Array{range.lo, range.hi};
}

} // namespace bfly
