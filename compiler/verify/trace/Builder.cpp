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

  if (op == Op::ShrS && isMask(x))
    return x;
  if (const auto inner = match(x, op); inner && right) {
    const std::optional<Word> first = valueOf(inner->operands[1]);
    if (op == Op::ShrS && first)
      return shift(op, inner->operands[0], std::min(*first + *right, width.bits - 1));
    if (op == Op::Xor && first)
      return apply(op, inner->operands[0], constant(*first ^ *right));
  }
  return recognise(op, x, y);
}

/// Flipping the top bits turns an unsigned comparison into a signed one.
NodeId Builder::findUnsignedComparison(NodeId x, NodeId y) {
  const NodeId top = constant(width.leastSigned());
  auto isFlipped = [&](NodeId id) {
    const auto flip = match(id, Op::Xor);
    return valueOf(id) || (flip && flip->operands[1] == top);
  };
  return isFlipped(x) && isFlipped(y)
             ? apply(Op::GreaterU, apply(Op::Xor, x, top), apply(Op::Xor, y, top))
             : noNode;
}

/// x is one of two words where their comparison holds, and y is the other where it does not.
NodeId Builder::findExtreme(NodeId x, NodeId y) {
  const auto kept = match(x, Op::And);
  for (unsigned side = 0; kept && match(y, Op::And) && side < 2; ++side) {
    const NodeId mask = kept->operands[side], chosen = kept->operands[1 - side];
    const Node test = graph[mask];
    const bool isSigned = test.is(Op::GreaterS), isGreater = chosen == test.operands[0];
    if ((!isSigned && !test.is(Op::GreaterU)) || (!isGreater && chosen != test.operands[1]))
      continue;
    if (const NodeId other = test.operands[isGreater ? 1 : 0];
        y == apply(Op::And, other, invert(mask)))
      return apply(isGreater ? (isSigned ? Op::MaxS : Op::MaxU) : (isSigned ? Op::MinS : Op::MinU),
                   chosen, other);
  }
  return noNode;
}

/// Finds an operation that ends here, and that took several instructions.
NodeId Builder::recognise(Op op, NodeId x, NodeId y) {
  if (op == Op::GreaterS)
    return findUnsignedComparison(x, y);
  if (op == Op::Or) {
    const NodeId extreme = findExtreme(x, y);
    return extreme != noNode ? extreme : findExtreme(y, x);
  }
  if (const auto test = match(y, Op::Equal);
      test && op == Op::Sub && test->operands[0] == x && valueOf(test->operands[1]) == 0U)
    return apply(Op::MaxU, x, constant(1));
  if (op == Op::Add)
    for (const auto &[first, second] : {std::pair(x, y), {y, x}})
      if (const auto excess = match(first, Op::SubSatU); excess && excess->operands[1] == second)
        return apply(Op::MaxU, excess->operands[0], second);
  if (const auto excess = match(y, Op::SubSatU);
      excess && op == Op::Sub && excess->operands[0] == x)
    return apply(Op::MinU, x, excess->operands[1]);
  if (op != Op::Add && op != Op::Sub)
    return noNode;
  const NodeId joined = joinHalves(op, x, y);
  return joined != noNode ? joined : findSignedProduct(op, x, y);
}

/// Montgomery's product of b is h - h', where h is a high product of b, and h' one of a low product
/// of b. A butterfly may add those to its other input one at a time.
NodeId Builder::joinHalves(Op op, NodeId x, NodeId y) {
  const Op first = op == Op::Add ? Op::Sub : Op::Add;
  const auto sum = match(x, first), correction = match(y, Op::MulHighS);
  const auto low = sum && correction ? match(correction->operands[0], Op::Mul) : std::nullopt;
  for (unsigned side = first == Op::Add ? 0 : 1; low && side < 2; ++side)
    if (const auto high = match(sum->operands[side], Op::MulHighS);
        high && high->operands[0] == low->operands[0])
      return apply(first, sum->operands[1 - side], apply(Op::Sub, sum->operands[side], y));
  return noNode;
}

/// Takes apart the sums that hold an unsigned high product or a masked word, and says if it has
/// one.
bool Builder::collectTerms(Term term, unsigned depth, Terms &terms) const {
  const Node &node = graph[term.first];
  const size_t before = terms.size();
  if (depth != 0 && (node.is(Op::Add) || node.is(Op::Sub))) {
    const bool inFirst = collectTerms({node.operands[0], term.second}, depth - 1, terms);
    if (collectTerms({node.operands[1], term.second != node.is(Op::Sub)}, depth - 1, terms) ||
        inFirst)
      return true;
    terms.truncate(before);
  }
  terms.push_back(term);
  return node.is(Op::MulHighU) || node.is(Op::And);
}

/// A negative factor counts R too much as unsigned, which adds the other factor to the high half.
/// Code takes those off again, in any order and among other terms.
NodeId Builder::findSignedProduct(Op op, NodeId x, NodeId y) {
  constexpr unsigned maxDepth = 2;
  Terms terms;
  collectTerms({x, false}, maxDepth, terms);
  collectTerms({y, op == Op::Sub}, maxDepth, terms);
  for (const auto &[high, isNegated] : terms) {
    if (!graph[high].is(Op::MulHighU))
      continue;
    const auto [a, b, unused, unusedToo] = graph[high].operands;
    Terms rest = terms;
    auto remove = [&](NodeId correction) {
      auto *found = llvm::find(rest, Term(correction, !isNegated));
      if (found == rest.end())
        return valueOf(correction) == 0U;
      rest.erase(found);
      return true;
    };
    if (!remove(apply(Op::And, b, signOf(a))) || !remove(apply(Op::And, a, signOf(b))))
      continue;
    llvm::find(rest, Term(high, isNegated))->first = apply(Op::MulHighS, a, b);
    std::iter_swap(rest.begin(), llvm::min_element(rest, llvm::less_second()));
    NodeId sum = constant(0);
    for (const auto &[id, subtracts] : rest)
      sum = apply(subtracts ? Op::Sub : Op::Add, sum, id);
    return sum;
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
