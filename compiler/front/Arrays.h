// The values of a kernel's expressions, and the operations on them, which check bases and shapes.

#pragma once

#include "front/Polynomials.h"

namespace bfly {

/// Polynomials of one basis, row by row, or else a constant, which suits any basis and shape.
struct Array {
  llvm::SmallVector<unsigned, 2> shape = {};
  std::vector<RingExpr> elements = {};
  SparsePolynomial constant = {};

  bool isConstant() const { return elements.empty(); }
  Basis basis() const { return elements[0].basis; }
  /// One of those along its first extent.
  Array row(size_t index) const;
};

/// Counts the operations that it writes out, and fails past the limit.
class ArrayBuilder {
public:
  explicit ArrayBuilder(const Ring &ring) : ring(ring) {}

  llvm::Error spend(size_t count, llvm::SMLoc loc);
  /// For one more use of a value.
  llvm::Expected<Array> copy(Array array, llvm::SMLoc loc);
  /// Checks an array, or writes a constant out. `what` names it in errors.
  llvm::Expected<Array> fit(Array array, Basis basis, llvm::ArrayRef<unsigned> shape,
                            const llvm::Twine &what, llvm::SMLoc loc);

  /// Applies an operation to each polynomial. `start` is where the operand does.
  llvm::Expected<Array> map(const RingExpr &operation, Array array, llvm::SMLoc start);
  /// The sign is + - or *, at `loc`. `start` is where the right operand does.
  llvm::Expected<Array> combine(char sign, Array left, Array right, llvm::SMLoc loc,
                                llvm::SMLoc start);
  /// Puts arrays in the place of another kernel's arguments.
  llvm::Expected<RingExpr> substitute(const RingExpr &expr, llvm::ArrayRef<Array> arguments,
                                      llvm::SMLoc loc);

private:
  llvm::Expected<Array> times(const Array &array, const SparsePolynomial &constant,
                              llvm::SMLoc loc);

  const Ring &ring;
  size_t operations = 0;
};

} // namespace bfly
