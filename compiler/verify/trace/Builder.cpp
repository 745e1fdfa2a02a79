// The identities on single words: they fold constants, and undo what a code generator does for
// want of an instruction.

#include "verify/trace/Builder.h"

#include "llvm/ADT/STLExtras.h"

using llvm::is_contained;

namespace bfly::verify {

bool Builder::isMask(NodeId id) const {
  if (const auto inverted = match(id, Op::Xor);
      inverted && valueOf(inverted->operands[1]) == width.wrap(-1))
    id = inverted->operands[0];
  if (const auto shift = match(id, Op::ShrS))
    return valueOf(shift->operands[1]) == width.bits - 1;
  return match(id, Op::Equal) || match(id, Op::GreaterS) || match(id, Op::GreaterU);
}

/// Gives `noNode` if no identity applies. Where the order does not matter, a constant is y.
NodeId Builder::simplify(Op op, NodeId x, NodeId y) {
  const std::optional<Word> left = valueOf(x), right = valueOf(y);
  if (left && right)
    return constant(width.evaluate(op, *left, *right));
  if (right == 0U && (isShift(op) || is_contained({Op::Add, Op::Sub, Op::Or, Op::Xor}, op)))
    return x;
  if (x == y && is_contained({Op::And, Op::Or, Op::MinS, Op::MinU, Op::MaxS, Op::MaxU}, op))
    return x;
  if (x == y && is_contained({Op::Sub, Op::Xor, Op::Equal, Op::GreaterS, Op::GreaterU}, op))
    return constant(op == Op::Equal ? -1 : 0);
  if (right == width.wrap(-1) && (op == Op::And || op == Op::Or))
    return op == Op::And ? x : y;
  if (left == 0U && (op == Op::GreaterS || op == Op::GreaterU))
    return op == Op::GreaterS ? signOf(y) : x;

  if (const auto excess = match(y, Op::SubSatU);
      excess && op == Op::Sub && excess->operands[0] == x)
    return apply(Op::MinU, x, excess->operands[1]);
  if (const auto excess = match(x, Op::SubSatU);
      excess && op == Op::Add && excess->operands[1] == y)
    return apply(Op::MaxU, excess->operands[0], y);
  if (const auto excess = match(y, Op::SubSatU);
      excess && op == Op::Add && excess->operands[1] == x)
    return apply(Op::MaxU, excess->operands[0], x);
  if (op == Op::ShrS && isMask(x))
    return x;
  if (const auto inner = match(x, op); inner && right) {
    const std::optional<Word> first = valueOf(inner->operands[1]);
    if (op == Op::ShrS && first)
      return shift(op, inner->operands[0], std::min(*first + *right, width.bits - 1));
    if (op == Op::Xor && first)
      return apply(op, inner->operands[0], constant(*first ^ *right));
  }
  return noNode;
}

NodeId Builder::apply(Op op, NodeId x, NodeId y) {
  if (commutes(op) && (valueOf(x) || (op == Op::And && isMask(x) && !valueOf(y))))
    std::swap(x, y);
  if (valueOf(y) == 0U && (op == Op::And || isMultiply(op)))
    return y;
  if (x == noNode || y == noNode)
    return noNode;
  const NodeId simpler = simplify(op, x, y);
  return simpler != noNode ? simpler : make(Node::Compute, op, {x, y});
}

NodeId Builder::select(NodeId mask, NodeId x, NodeId y) {
  // A correction, as in `y < 0 ? y + q : y`, stays one.
  for (const Op op : {Op::Add, Op::Sub}) {
    if (const auto sum = match(x, op); sum && sum->operands[0] == y)
      return apply(op, y, apply(Op::And, sum->operands[1], mask));
    if (const auto sum = match(y, op); sum && sum->operands[0] == x)
      return apply(op, x, apply(Op::And, sum->operands[1], invert(mask)));
  }
  if (valueOf(x) == 0U)
    return apply(Op::And, y, invert(mask));
  return apply(Op::Add, y, apply(Op::And, apply(Op::Sub, x, y), mask));
}

} // namespace bfly::verify
