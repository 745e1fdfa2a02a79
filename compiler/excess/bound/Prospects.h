// The prospects of a value are the ranges that it may have, depending on which reducers are chosen.
//
// They err only on the hopeful side: whatever range the value really has contains one of them.
// Since a narrower operand never gives a wider result or a new fault, a value with no prospects
// shows that every choice fails.

#pragma once

#include "ir/Interval.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

#include <vector>

namespace bfly {

/// A set of ranges, by its number in a `ProspectTable`.
using Prospects = unsigned;

class ProspectTable {
public:
  static constexpr Prospects none = 0;
  /// There are too many to list, so nothing that follows from the value counts as a fault.
  static constexpr Prospects unknown = 1;

  /// Equal sets get equal numbers. It drops a range that contains another, and may put the overlap
  /// of two ranges in place of both.
  Prospects add(llvm::SmallVectorImpl<Interval> &ranges);
  llvm::ArrayRef<Interval> operator[](Prospects id) const { return sets[id]; }

private:
  llvm::BumpPtrAllocator storage;
  std::vector<llvm::ArrayRef<Interval>> sets{{}, {}};
  /// By the bytes of their ranges.
  llvm::DenseMap<llvm::StringRef, Prospects> numbers;
};

} // namespace bfly
