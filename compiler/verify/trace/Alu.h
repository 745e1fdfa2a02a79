// Arithmetic on values of any size and kind. Every instruction set's models are written with it.

#pragma once

#include "verify/trace/Builder.h"
#include "verify/trace/Byte.h"

namespace bfly::verify {

/// What it cannot follow, it blurs. That is no fault until a result or a branch needs it.
class Alu {
public:
  explicit Alu(Graph &graph) : words(graph) {}

  /// For any operation but a shift. Both values have one size, which the result has too.
  Value apply(Op op, View x, View y);
  /// A count of the whole width or more shifts every bit out.
  Value shift(Op op, View x, uint64_t count);
  /// To more bytes, or to fewer.
  Value resize(View x, unsigned size, bool isSigned);
  /// The low half of a rounding shift to the right, by at most half the width.
  Value narrowRounding(View x, unsigned count);
  /// The nearest value of half the size, to one that is read as signed.
  Value saturate(View x, bool toSigned);
  /// The whole product, in twice the size.
  Value multiplyWidening(View x, View y, bool isSigned);
  /// The sum of the signed products of the low halves and of the high halves.
  Value multiplyPairs(View x, View y);

  // A truth is one byte that is 0 or 1.

  Byte signOf(View x);
  /// Of the result of a comparison, and back.
  Byte truthOf(View mask);
  Value spread(Byte truth, unsigned size);
  Byte compare(Op op, View x, View y) { return truthOf(apply(op, x, y)); }
  Byte isZero(View x) { return compare(Op::Equal, x, valueOf(0, x.size())); }
  /// The operation is And, Or or Xor.
  Byte combine(Op op, Byte x, Byte y);
  Byte negate(Byte x) { return combine(Op::Xor, x, Byte::known(1)); }
  Value select(Byte truth, View x, View y);

  /// As many bytes as a word has.
  NodeId wordOf(View x);
  void append(NodeId word, Byte otherwise, llvm::SmallVectorImpl<Byte> &bytes) const;

  Builder words;

private:
  Limbs limbsOf(View x);
  Value valueFrom(const Limbs &limbs, View x, View y) const;
  NodeId maskOf(Byte truth);
  Byte truthFrom(NodeId mask, Byte otherwise) const;
  Value applyBitwise(Op op, View x, View y);
  Value applyWidened(Op op, View x, View y);
};

} // namespace bfly::verify
