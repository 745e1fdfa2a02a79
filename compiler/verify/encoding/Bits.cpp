// The rule for each operation. A sum moves bits if nothing carries, a product if it is by a power
// of two, and a minimum or a maximum if its operand is within the limit anyway.

#include "verify/encoding/Bits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr Bit zeroBit{Bit::Zero}, oneBit{Bit::One}, unknownBit{Bit::Unknown};

/// The greatest unsigned number that they may be.
uint64_t greatest(const Bits &bits) {
  uint64_t value = 0;
  for (const auto &[index, bit] : enumerate(bits))
    value |= uint64_t{bit != zeroBit} << index;
  return value;
}

std::optional<uint64_t> numberIn(const Bits &bits) {
  return all_of(bits, [](Bit bit) { return bit.kind <= Bit::One; }) ? std::optional(greatest(bits))
                                                                    : std::nullopt;
}

/// Bit i of the result is bit i - distance, and `above` is what lies past the top.
Bits shifted(const Bits &bits, int distance, size_t size, Bit above = zeroBit) {
  Bits result;
  for (int from = -distance; result.size() < size; ++from)
    result.push_back(from < 0 ? zeroBit : from < int(bits.size()) ? bits[from] : above);
  return result;
}

Bit combine(Op op, Bit x, Bit y) {
  if (x.kind > y.kind)
    std::swap(x, y);
  if (x == zeroBit)
    return op == Op::And ? x : y;
  if (op == Op::Xor)
    return y == oneBit ? zeroBit : unknownBit;
  if (x == oneBit)
    return op == Op::And ? y : x;
  return x == y ? x : unknownBit;
}

Bits bitwise(Op op, const Bits &x, const Bits &y) {
  Bits result;
  for (const auto [a, b] : zip_equal(x, y))
    result.push_back(combine(op, a, b));
  return result;
}

Bits sum(const Bits &x, const Bits &y) {
  return (greatest(x) & greatest(y)) == 0 ? bitwise(Op::Or, x, y) : Bits(x.size(), unknownBit);
}

/// The whole product, in twice the bits.
Bits product(Bits x, Bits y, bool isSigned) {
  if (numberIn(x) && !numberIn(y))
    std::swap(x, y);
  const std::optional<uint64_t> factor = numberIn(y);
  if (factor == 0U)
    return Bits(2 * x.size(), zeroBit);
  if (!factor || !isPowerOf2_64(*factor) || (isSigned && y.back() != zeroBit))
    return Bits(2 * x.size(), unknownBit);
  return shifted(x, Log2_64(*factor), 2 * x.size(), isSigned ? x.back() : zeroBit);
}

Bits compute(Op op, const Bits &x, const Bits &y) {
  const int size = x.size();
  const bool areNatural = x.back() == zeroBit && y.back() == zeroBit;
  const std::optional<uint64_t> number = numberIn(y);
  switch (op) {
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return bitwise(op, x, y);
  case Op::Shl:
  case Op::ShrU:
  case Op::ShrS:
    if (number && *number < x.size())
      return shifted(x, op == Op::Shl ? int(*number) : -int(*number), size,
                     op == Op::ShrS ? x.back() : zeroBit);
    break;
  case Op::Add:
  case Op::AddSatU:
  case Op::AddSatS:
    if (op != Op::AddSatS || areNatural)
      return sum(x, y);
    break;
  case Op::Mul:
  case Op::MulHighU:
  case Op::MulHighS:
    return shifted(product(x, y, op == Op::MulHighS), op == Op::Mul ? 0 : -size, size);
  case Op::MaxS:
    if (areNatural && number == 0U)
      return x;
    break;
  case Op::MinS:
  case Op::MinU:
    if (areNatural && number && greatest(x) <= *number)
      return x;
    break;
  default:
    break;
  }
  return Bits(size, unknownBit);
}

/// Both words of a double word.
Bits computeDouble(const Node &node, BitsOf bitsOf) {
  auto operand = [&](unsigned index) { return bitsOf(node.operands[index]); };
  if (node.kind == Node::MultiplyPairs)
    return sum(product(operand(0), operand(2), true), product(operand(1), operand(3), true));
  Bits x = operand(0), y = operand(2);
  append_range(x, operand(1));
  append_range(y, operand(3));
  return node.op == Op::Add ? sum(x, y) : Bits(x.size(), unknownBit);
}

} // namespace

Bits ownBits(NodeId node, unsigned used, Width width) {
  Bits bits(width.bits, zeroBit);
  for (unsigned index = 0; index < used; ++index)
    bits[index] = {Bit::Copy, uint8_t(index), node};
  return bits;
}

bool isKnown(const Bits &bits) { return !is_contained(bits, unknownBit); }

Bits moveBits(const Graph &graph, NodeId id, BitsOf bitsOf) {
  const Node &node = graph[id];
  const int size = graph.width.bits;
  if (node.is(Op::Add) && node.operands[0] == node.operands[1])
    return shifted(bitsOf(node.operands[0]), 1, size);
  if (node.kind == Node::Compute)
    return compute(node.op, bitsOf(node.operands[0]), bitsOf(node.operands[1]));
  if (node.kind == Node::High)
    return shifted(computeDouble(graph[node.operands[0]], bitsOf), -size, size);
  if (node.isDouble())
    return shifted(computeDouble(node, bitsOf), 0, size);
  Bits bits;
  for (int index = 0; index < size; ++index)
    bits.push_back((node.operands[0] >> index & 1) != 0 ? oneBit : zeroBit);
  return bits;
}

NodeId assemble(Graph &graph, const Bits &bits, const Node &beside, BitsOf bitsOf) {
  auto apply = [&](Op op, NodeId x, NodeId y) {
    return graph.intern({Node::Compute, op, {x, y}, beside.source, beside.time});
  };
  // Copies of a sign bit, added one by one, would have no useful range.
  unsigned repeats = 0;
  while (repeats + 1 < bits.size() && bits.back().kind == Bit::Copy &&
         bits[bits.size() - 2 - repeats] == bits.back())
    ++repeats;
  if (repeats > 0) {
    const NodeId raised = assemble(graph, shifted(bits, int(repeats), bits.size()), beside, bitsOf);
    return apply(Op::ShrS, raised, graph.add(repeats));
  }
  Word ones = 0;
  std::optional<NodeId> total;
  // Each run of neighbours in one node is moved to its place, and cut out unless it is all there
  // is.
  for (unsigned start = 0, end = 1; start < bits.size(); start = end++) {
    const Bit first = bits[start];
    ones |= Word{first == oneBit} << start;
    if (first.kind != Bit::Copy)
      continue;
    while (end < bits.size() &&
           bits[end] == Bit{Bit::Copy, uint8_t(first.index + end - start), first.node})
      ++end;
    const int distance = int(start) - first.index;
    NodeId part = distance == 0 ? first.node
                                : apply(distance > 0 ? Op::Shl : Op::ShrU, first.node,
                                        graph.add(std::abs(distance)));
    const Word mask = maskTrailingOnes<Word>(end - start) << start;
    if (greatest(shifted(bitsOf(first.node), distance, bits.size())) != mask)
      part = apply(Op::And, part, graph.add(mask));
    total = total ? apply(Op::Add, *total, part) : part;
  }
  if (!total)
    return graph.add(ones);
  return ones == 0 ? *total : apply(Op::Add, *total, graph.add(ones));
}

} // namespace bfly::verify
