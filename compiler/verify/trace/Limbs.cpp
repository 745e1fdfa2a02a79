// Integers that are wider than a word, in terms of their words. Products and their sums keep the
// form that the domain can follow; the rest is school arithmetic.

#include "verify/trace/Builder.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {
namespace {

/// A word as a constant times other words, mod R.
struct Monomial {
  Word coefficient = 1;
  llvm::SmallVector<NodeId, 4> factors;

  /// Low products nest no deeper in any reduction.
  void include(const Graph &graph, NodeId id, unsigned depth = 3) {
    if (const std::optional<Word> value = graph.constant(id))
      coefficient = graph.width.evaluate(Op::Mul, coefficient, *value);
    else if (depth == 0 || !graph[id].is(Op::Mul))
      factors.insert(llvm::lower_bound(factors, id), id);
    else
      for (const NodeId operand : graph[id].uses())
        include(graph, operand, depth - 1);
  }
};

} // namespace

/// Whether x = factor * y mod R, on all inputs.
bool Builder::isMultiple(NodeId x, int64_t factor, NodeId y) const {
  if (x == noNode || y == noNode)
    return false;
  Monomial left, right{width.wrap(factor), {}};
  left.include(graph, x);
  right.include(graph, y);
  return left.coefficient == right.coefficient && left.factors == right.factors;
}

/// Whether the two limbs are the halves of one signed product.
bool Builder::isProduct(const Limbs &x) const {
  const auto low = match(x[0], Op::Mul), high = match(x[1], Op::MulHighS);
  return low && high && low->operands == high->operands;
}

NodeId Builder::findRoundedProduct(const Limbs &x) {
  if (!isProduct(x))
    return noNode;
  const auto [left, right, unused, unusedToo] = graph[x[0]].operands;
  return apply(Op::MulRound, left, right);
}

bool Builder::isExtended(const Limbs &x, bool isSigned) {
  const NodeId upper = isSigned ? signOf(x[0]) : constant(0);
  return x[0] != noNode &&
         llvm::all_of(llvm::drop_begin(x), [&](NodeId id) { return id == upper; });
}

Limbs Builder::productOf(NodeId x, NodeId y, bool isSigned) {
  return {apply(Op::Mul, x, y), apply(isSigned ? Op::MulHighS : Op::MulHighU, x, y)};
}

std::optional<Limbs> Builder::addDoubles(Op op, const Limbs &x, const Limbs &y) {
  // Montgomery's reduction: the low words are equal, so nothing is borrowed.
  if (op == Op::Sub && isMultiple(x[0], 1, y[0]))
    return Limbs{constant(0), apply(Op::Sub, x[1], y[1])};
  // The same with the sign in a constant: x + t c is x - t (-c).
  for (const auto &[first, second] : {std::tie(x, y), std::tie(y, x)}) {
    if (op != Op::Add || !isProduct(second) || !isMultiple(first[0], -1, second[0]))
      continue;
    const auto [t, c, unused, unusedToo] = graph[second[0]].operands;
    if (const auto factor = valueOf(c); factor && width.asSigned(*factor) != width.leastSigned())
      return Limbs{constant(0),
                   apply(Op::Sub, first[1], apply(Op::MulHighS, t, constant(-int64_t{*factor})))};
  }
  const std::array halves{x[0], x[1], y[0], y[1]};
  if (llvm::is_contained(halves, noNode) || valueOf(x[0]) == 0U || valueOf(y[0]) == 0U ||
      !(graph[x[0]].isDouble() || graph[y[0]].isDouble() || (isProduct(x) && isProduct(y))))
    return std::nullopt;
  const NodeId low = make(Node::AddDoubles, op, halves);
  return Limbs{low, low + 1};
}

Limbs Builder::addWide(Op op, const Limbs &x, const Limbs &y) {
  if (const std::optional<Limbs> sum = x.size() == 2 ? addDoubles(op, x, y) : std::nullopt)
    return *sum;
  const bool adds = op == Op::Add;
  Limbs result;
  // A carry or a borrow is a mask, and so counts as -1.
  NodeId carry = constant(0);
  for (const auto [a, b] : llvm::zip_equal(x, y)) {
    const NodeId part = apply(op, a, b);
    const NodeId whole = apply(adds ? Op::Sub : Op::Add, part, carry);
    result.push_back(whole);
    if (result.size() < x.size())
      carry = apply(Op::Or, adds ? apply(Op::GreaterU, a, part) : apply(Op::GreaterU, b, a),
                    adds ? apply(Op::GreaterU, part, whole) : apply(Op::GreaterU, whole, part));
  }
  return result;
}

Limbs Builder::multiplyWide(const Limbs &x, const Limbs &y) {
  for (const bool isSigned : {true, false})
    if (isExtended(x, isSigned) && isExtended(y, isSigned)) {
      Limbs product = productOf(x[0], y[0], isSigned);
      product.resize(x.size(), isSigned ? signOf(product[1]) : constant(0));
      return product;
    }
  Limbs product = productOf(x[0], y[0], false);
  product[1] = apply(Op::Add, product[1],
                     apply(Op::Add, apply(Op::Mul, x[0], y[1]), apply(Op::Mul, x[1], y[0])));
  product.resize(x.size(), noNode);
  return product;
}

Limbs Builder::multiplyPairs(const Limbs &x, const Limbs &y) {
  for (const unsigned term : {0, 1})
    if (valueOf(x[1 - term]) == 0U || valueOf(y[1 - term]) == 0U)
      return productOf(x[term], y[term], true);
  if (llvm::is_contained(x, noNode) || llvm::is_contained(y, noNode))
    return {noNode, noNode};
  const NodeId low = make(Node::MultiplyPairs, Op::Add, {x[0], x[1], y[0], y[1]});
  return {low, low + 1};
}

NodeId Builder::compareWide(Op op, const Limbs &x, const Limbs &y) {
  if (isExtended(x, op == Op::GreaterS) && isExtended(y, op == Op::GreaterS))
    return apply(op, x[0], y[0]);
  NodeId result = constant(op == Op::Equal ? -1 : 0);
  for (const auto &[index, a, b] : llvm::enumerate(x, y)) {
    result = apply(Op::And, result, apply(Op::Equal, a, b));
    if (op != Op::Equal)
      result = apply(Op::Or, result, apply(index + 1 == x.size() ? op : Op::GreaterU, a, b));
  }
  return result;
}

/// The count is below the width of the whole.
Limbs Builder::shiftWide(Op op, const Limbs &x, unsigned count) {
  const int size = x.size(), words = count / width.bits;
  const unsigned bits = count % width.bits;
  const NodeId above = op == Op::ShrS ? signOf(x.back()) : constant(0);
  auto at = [&](int index) { return index >= 0 && index < size ? x[index] : above; };
  Limbs result;
  for (int index = 0; index < size; ++index) {
    const int from = op == Op::Shl ? index - words : index + words;
    const NodeId next = at(op == Op::Shl ? from - 1 : from + 1);
    if (bits == 0)
      result.push_back(at(from));
    else if (op == Op::ShrS && from >= size - 1)
      result.push_back(shift(op, at(from), bits));
    else
      result.push_back(apply(Op::Or, shift(op == Op::Shl ? op : Op::ShrU, at(from), bits),
                             shift(op == Op::Shl ? Op::ShrU : Op::Shl, next, width.bits - bits)));
  }
  return result;
}

Limbs Builder::applyWide(Op op, const Limbs &x, const Limbs &y) {
  Limbs result;
  switch (op) {
  case Op::Add:
  case Op::Sub:
    return addWide(op, x, y);
  case Op::Mul:
    return multiplyWide(x, y);
  case Op::Equal:
  case Op::GreaterS:
  case Op::GreaterU:
    return Limbs(x.size(), compareWide(op, x, y));
  case Op::MinS:
  case Op::MinU:
  case Op::MaxS:
  case Op::MaxU: {
    const bool isMax = op == Op::MaxS || op == Op::MaxU;
    const NodeId first = compareWide(op == Op::MinS || op == Op::MaxS ? Op::GreaterS : Op::GreaterU,
                                     isMax ? x : y, isMax ? y : x);
    for (const auto [a, b] : llvm::zip_equal(x, y))
      result.push_back(select(first, a, b));
    return result;
  }
  default:
    return Limbs(x.size(), noNode);
  }
}

} // namespace bfly::verify
