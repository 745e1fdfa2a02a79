// What a run of a program needs of its vectors. A `Domain` proves things about them, and a
// `Recorder` writes down how they are made.

#pragma once

#include "verify/machine/Vector.h"

#include "llvm/ADT/ArrayRef.h"

namespace bfly::verify {

/// Each function takes 1 to `maxLanes` words.
class Values {
public:
  virtual ~Values() = default;

  /// Constants, with poison where there is none.
  virtual VectorRef constants(llvm::ArrayRef<std::optional<Word>> words, Width width) = 0;
  virtual VectorRef gather(llvm::ArrayRef<Lane> lanes) = 0;
  /// The result is as long as the shorter operand.
  virtual VectorRef apply(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) = 0;
  /// As the steps AddDoubles and MultiplyPairs.
  virtual VectorRef addDoubles(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) = 0;
  virtual VectorRef multiplyPairs(const VectorRef &x, const VectorRef &y, uint32_t step) = 0;
};

} // namespace bfly::verify
