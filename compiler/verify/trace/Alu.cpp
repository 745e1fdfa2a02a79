// Numbers are computed outright and addresses by their offsets. Anything else becomes words: a
// narrower value is widened to one, and a wider one is cut into several.

#include "verify/trace/Alu.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

bool isBitwise(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor; }

APInt evaluate(Op op, const APInt &x, const APInt &y) {
  const unsigned bits = x.getBitWidth();
  auto mask = [&](bool holds) { return holds ? APInt::getAllOnes(bits) : APInt::getZero(bits); };
  // clang-format off
  switch (op) {
  case Op::Add: return x + y;
  case Op::Sub: return x - y;
  case Op::Mul: return x * y;
  case Op::MulHighS: return APIntOps::mulhs(x, y);
  case Op::MulHighU: return APIntOps::mulhu(x, y);
  case Op::MulRound:
    return ((x.sext(2 * bits) * y.sext(2 * bits)).ashr(bits - 2) + 1).ashr(1).trunc(bits);
  case Op::MulDoubleSat:
  case Op::MulRoundSat:
    if (x.isMinSignedValue() && y.isMinSignedValue())
      return ~x;
    return op == Op::MulRoundSat ? evaluate(Op::MulRound, x, y)
                                 : (x.sext(2 * bits) * y.sext(2 * bits)).ashr(bits - 1).trunc(bits);
  case Op::And: return x & y;
  case Op::Or: return x | y;
  case Op::Xor: return x ^ y;
  case Op::Shl: return x.shl(y);
  case Op::ShrU: return x.lshr(y);
  case Op::ShrS: return x.ashr(y);
  case Op::ShrRound: return y.isZero() ? x : x.ashr(y) + (x.ashr(y - 1) & 1);
  case Op::MinS: return APIntOps::smin(x, y);
  case Op::MinU: return APIntOps::umin(x, y);
  case Op::MaxS: return APIntOps::smax(x, y);
  case Op::MaxU: return APIntOps::umax(x, y);
  case Op::AddSatS: return x.sadd_sat(y);
  case Op::AddSatU: return x.uadd_sat(y);
  case Op::SubSatS: return x.ssub_sat(y);
  case Op::SubSatU: return x.usub_sat(y);
  case Op::Equal: return mask(x == y);
  case Op::GreaterS: return mask(x.sgt(y));
  case Op::GreaterU: return mask(x.ugt(y));
  }
  // clang-format on
  llvm_unreachable("unknown operation");
}

Value fold(Op op, uint64_t x, uint64_t y, unsigned size) {
  return valueOf(evaluate(op, APInt(8 * size, x), APInt(8 * size, y)).getZExtValue(), size);
}

std::optional<Value> offset(Op op, View x, View y) {
  const std::optional<Pointer> first = pointerOf(x), second = pointerOf(y);
  if (first && second && op == Op::Sub && first->area == second->area)
    return valueOf(first->offset - second->offset, x.size());
  if (!first)
    return second && op == Op::Add ? offset(op, y, x) : std::nullopt;
  const std::optional<uint64_t> step = numberOf(y);
  if (!step || (op != Op::Add && op != Op::Sub))
    return std::nullopt;
  return valueOf({first->area, int64_t(first->offset + (op == Op::Add ? *step : -*step))});
}

/// The result of a bitwise operation, where one byte settles it whatever the other is.
std::optional<Byte> settle(Op op, Byte x, Byte y) {
  if (x.kind == Byte::Known)
    std::swap(x, y);
  if (y.kind != Byte::Known)
    return std::nullopt;
  if (x.kind == Byte::Known)
    return Byte::known(Width{}.evaluate(op, x.id, y.id));
  if (y.id == 0)
    return op == Op::And ? y : x;
  if (y.id == UINT8_MAX && op != Op::Xor)
    return op == Op::And ? x : y;
  return std::nullopt;
}

} // namespace

NodeId Alu::wordOf(View x) {
  const unsigned size = x.size();
  if (const std::optional<uint64_t> number = numberOf(x))
    return words.constant(*number);
  NodeId word = noNode;
  // Each run of bytes that are neighbours in one node is cut out, and moved to its place.
  for (unsigned start = 0, end = 0; start < size; start = end) {
    const Byte first = x[start];
    for (++end; end < size && first.kind == Byte::Word &&
                x[end] == Byte{Byte::Word, uint8_t(first.index + end - start), 0, first.id};)
      ++end;
    if (first.kind == Byte::Word && end - start == size)
      return first.id;
    NodeId part = noNode;
    if (first.kind == Byte::Known) {
      part = words.constant(first.id);
    } else if (first.kind == Byte::Truth) {
      part = words.apply(Op::And, first.id, words.constant(1));
    } else if (first.kind == Byte::Word) {
      part = words.shift(Op::ShrU, first.id, 8 * first.index);
      if (first.index + end - start < size && end < size)
        part =
            words.apply(Op::And, part, words.constant(maskTrailingOnes<Word>(8 * (end - start))));
    }
    part = words.shift(Op::Shl, part, 8 * start);
    word = start == 0 ? part : words.apply(Op::Or, word, part);
  }
  return word;
}

void Alu::append(NodeId word, Byte otherwise, SmallVectorImpl<Byte> &bytes) const {
  const std::optional<Word> value = words.valueOf(word);
  for (unsigned index = 0; index < words.width.bytes(); ++index)
    bytes.push_back(value            ? Byte::known(*value >> 8 * index)
                    : word == noNode ? otherwise
                                     : Byte{Byte::Word, uint8_t(index), 0, word});
}

Limbs Alu::limbsOf(View x) {
  Limbs limbs;
  for (const unsigned size = words.width.bytes(); !x.empty(); x = x.drop_front(size))
    limbs.push_back(wordOf(x.take_front(size)));
  return limbs;
}

/// The limbs were computed from x and y.
Value Alu::valueFrom(const Limbs &limbs, View x, View y) const {
  Value value;
  for (const NodeId limb : limbs)
    append(limb, limb == noNode ? blur(x, y) : Byte{}, value);
  return value;
}

/// Word by word, since no word of the result needs another.
Value Alu::applyBitwise(Op op, View x, View y) {
  const unsigned size = std::min<unsigned>(words.width.bytes(), x.size());
  Value result;
  for (; !x.empty(); x = x.drop_front(size), y = y.drop_front(size)) {
    const View a = x.take_front(size), b = y.take_front(size);
    const size_t done = result.size();
    for (const auto [left, right] : zip_equal(a, b))
      if (const std::optional<Byte> byte = settle(op, left, right))
        result.push_back(*byte);
    if (result.size() == done + size)
      continue;
    result.truncate(done);
    append_range(result, size < words.width.bytes()
                             ? applyWidened(op, a, b)
                             : valueFrom({words.apply(op, wordOf(a), wordOf(b))}, a, b));
  }
  return result;
}

/// In twice the size, no sum or product wraps.
Value Alu::applyWidened(Op op, View x, View y) {
  const unsigned size = x.size(), bits = 8 * size;
  const Value a = resize(x, 2 * size, readsSigned(op)), b = resize(y, 2 * size, readsSigned(op));
  Value result;
  if (op == Op::MulHighS || op == Op::MulHighU)
    result = shift(Op::ShrU, apply(Op::Mul, a, b), bits);
  else if (op == Op::MulRound)
    result =
        shift(Op::ShrU, apply(Op::Add, apply(Op::Mul, a, b), valueOf(1 << (bits - 2), 2 * size)),
              bits - 1);
  else if (op == Op::MulDoubleSat || op == Op::MulRoundSat)
    result = saturate(
        shift(op == Op::MulRoundSat ? Op::ShrRound : Op::ShrS, apply(Op::Mul, a, b), bits - 1),
        true);
  else if (op == Op::AddSatS || op == Op::AddSatU)
    result = saturate(apply(Op::Add, a, b), readsSigned(op));
  else if (op == Op::SubSatS || op == Op::SubSatU)
    result = saturate(apply(Op::Sub, a, b), readsSigned(op));
  else
    result = apply(op, a, b);
  result.truncate(size);
  return result;
}

Value Alu::apply(Op op, View x, View y) {
  const unsigned size = x.size();
  if (const auto a = numberOf(x), b = numberOf(y); a && b)
    return fold(op, *a, *b, size);
  if (isBitwise(op))
    return applyBitwise(op, x, y);
  if (std::optional<Value> address = offset(op, x, y))
    return *address;
  if (size < words.width.bytes())
    return applyWidened(op, x, y);
  if (size == words.width.bytes())
    return valueFrom({words.apply(op, wordOf(x), wordOf(y))}, x, y);
  return valueFrom(words.applyWide(op, limbsOf(x), limbsOf(y)), x, y);
}

Value Alu::shift(Op op, View x, uint64_t count) {
  const unsigned size = x.size();
  if (count >= 8 * size && op != Op::ShrS)
    return valueOf(0, size);
  count = std::min<uint64_t>(count, 8 * size - 1);
  if (const std::optional<uint64_t> number = numberOf(x))
    return fold(op, *number, count, size);
  if (size < words.width.bytes())
    return resize(shift(op, resize(x, words.width.bytes(), readsSigned(op)), count), size, false);
  if (op == Op::ShrRound && size == words.width.bytes())
    return valueFrom({words.shift(op, wordOf(x), count)}, x, {});
  if (op == Op::ShrRound && count != 0)
    return apply(Op::Add, shift(Op::ShrS, x, count),
                 apply(Op::And, shift(Op::ShrS, x, count - 1), valueOf(1, size)));
  return valueFrom(words.shiftWide(op, limbsOf(x), count), x, {});
}

Value Alu::resize(View x, unsigned size, bool isSigned) {
  Value result(x.take_front(size));
  if (size <= x.size())
    return result;
  const Value fill = isSigned ? spread(signOf(x), size) : valueOf(0, size);
  append_range(result, drop_begin(fill, x.size()));
  return result;
}

Value Alu::narrowRounding(View x, unsigned count) {
  const unsigned half = x.size() / 2;
  if (half == words.width.bytes() && count == words.width.bits - 1)
    if (const NodeId product = words.findRoundedProduct(limbsOf(x)); product != noNode)
      return valueFrom({product}, x, {});
  return resize(shift(Op::ShrRound, x, count), half, false);
}

Value Alu::multiplyWidening(View x, View y, bool isSigned) {
  const unsigned size = x.size();
  if (size != words.width.bytes())
    return apply(Op::Mul, resize(x, 2 * size, isSigned), resize(y, 2 * size, isSigned));
  Value product = apply(Op::Mul, x, y);
  append_range(product, apply(isSigned ? Op::MulHighS : Op::MulHighU, x, y));
  return product;
}

Value Alu::saturate(View x, bool toSigned) {
  const unsigned size = x.size(), half = size / 2;
  Value low(x.take_front(half));
  auto isOneMask = [&](Byte byte) { return byte.kind == Byte::Word && byte.id == x[0].id; };
  if (blur(x).isSecret() &&
      none_of(x, [](Byte byte) { return byte.kind < Byte::Known || byte.kind == Byte::Secret; }) &&
      (View(resize(low, size, toSigned)) == x ||
       (toSigned && all_of(x, isOneMask) && words.isMask(x[0].id))))
    return low;
  if (toSigned && half == words.width.bytes() && numberOf(x.take_back(half)) == 0U)
    return apply(Op::MinU, low, valueOf(maxIntN(8 * half), half));
  const int64_t least = toSigned ? minIntN(8 * half) : 0;
  const Value above = apply(Op::MaxS, x, valueOf(least, size));
  return resize(apply(Op::MinS, above, valueOf(least + maxUIntN(8 * half), size)), half, false);
}

Value Alu::multiplyPairs(View x, View y) {
  const unsigned size = x.size(), half = size / 2;
  if (half == words.width.bytes() && !(numberOf(x) && numberOf(y)))
    return valueFrom(words.multiplyPairs(limbsOf(x), limbsOf(y)), x, y);
  auto product = [&](unsigned start) {
    return apply(Op::Mul, resize(x.slice(start, half), size, true),
                 resize(y.slice(start, half), size, true));
  };
  return apply(Op::Add, product(0), product(half));
}

NodeId Alu::maskOf(Byte truth) {
  return truth.kind == Byte::Known   ? words.constant(-int64_t{truth.id})
         : truth.kind == Byte::Truth ? truth.id
                                     : noNode;
}

Byte Alu::truthFrom(NodeId mask, Byte otherwise) const {
  if (const std::optional<Word> value = words.valueOf(mask))
    return Byte::known(*value != 0);
  return mask == noNode ? otherwise : Byte{Byte::Truth, 0, 0, mask};
}

Byte Alu::truthOf(View mask) {
  const Byte top = mask.back();
  return top.kind == Byte::Word && top.index + 1U == words.width.bytes() ? truthFrom(top.id, {})
                                                                         : signOf(mask);
}

Value Alu::spread(Byte truth, unsigned size) {
  Value mask;
  while (mask.size() < size)
    append(maskOf(truth), blur(truth), mask);
  mask.truncate(size);
  return mask;
}

Byte Alu::signOf(View x) {
  const Byte top = x.back();
  if (top.kind == Byte::Known || top.kind == Byte::Truth)
    return Byte::known(top.kind == Byte::Known && top.id > INT8_MAX);
  if (top.kind != Byte::Word)
    return blur(top);
  const unsigned above = words.isMask(top.id) ? 0 : words.width.bytes() - 1 - top.index;
  return truthFrom(words.signOf(words.shift(Op::Shl, top.id, 8 * above)), {});
}

Byte Alu::combine(Op op, Byte x, Byte y) {
  return truthFrom(words.apply(op, maskOf(x), maskOf(y)), blur(x, y));
}

Value Alu::select(Byte truth, View x, View y) {
  if (truth.kind == Byte::Known)
    return Value(truth.id != 0 ? x : y);
  const unsigned size = std::max<unsigned>(x.size(), words.width.bytes());
  Limbs limbs = limbsOf(resize(x, size, false));
  for (auto [limb, other] : zip_equal(limbs, limbsOf(resize(y, size, false))))
    limb = words.select(maskOf(truth), limb, other);
  return resize(valueFrom(limbs, truth, blur(x, y)), x.size(), false);
}

} // namespace bfly::verify
