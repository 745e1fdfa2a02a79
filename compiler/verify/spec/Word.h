// The model of each operation on a word of 16 or 32 bits. Every proof rests on `evaluate`.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace bfly::verify {

/// A word of either width, zero-extended.
using Word = uint32_t;

/// The integers from lo to hi, both included.
struct Range {
  int64_t lo = 0;
  int64_t hi = 0;

  int64_t span() const { return hi - lo; }
  bool contains(Range other) const { return lo <= other.lo && other.hi <= hi; }
  bool operator==(const Range &) const = default;
};

// clang-format off
#define BFLY_WORD_OPS(ROW)                                                                         \
  ROW(Add) ROW(Sub) ROW(Mul) ROW(MulHighS) ROW(MulHighU) ROW(MulRound)                             \
  ROW(And) ROW(Or) ROW(Xor) ROW(Shl) ROW(ShrU) ROW(ShrS)                                           \
  ROW(MinS) ROW(MinU) ROW(MaxS) ROW(MaxU) ROW(AddSatS) ROW(AddSatU) ROW(SubSatS) ROW(SubSatU)      \
  ROW(Equal) ROW(GreaterS) ROW(GreaterU) ROW(MulDoubleSat) ROW(MulRoundSat) ROW(ShrRound)
// clang-format on

/// S reads words as signed and U as unsigned. A comparison gives all ones or zero.
enum class Op : uint16_t {
#define BFLY_ROW(NAME) NAME,
  BFLY_WORD_OPS(BFLY_ROW)
#undef BFLY_ROW
};

constexpr bool isShift(Op op) {
  return op == Op::Shl || op == Op::ShrU || op == Op::ShrS || op == Op::ShrRound;
}
constexpr bool isMultiply(Op op) {
  return op == Op::Mul || op == Op::MulHighS || op == Op::MulHighU || op == Op::MulRound ||
         op == Op::MulDoubleSat || op == Op::MulRoundSat;
}
/// Whether it reads its operands as signed, where that makes a difference.
constexpr bool readsSigned(Op op) {
  return op == Op::MulHighS || op == Op::MulRound || op == Op::MulDoubleSat ||
         op == Op::MulRoundSat || op == Op::ShrS || op == Op::ShrRound || op == Op::MinS ||
         op == Op::MaxS || op == Op::AddSatS || op == Op::SubSatS || op == Op::GreaterS;
}

/// T is uint16_t or uint32_t. A shift count must be below its width.
template <typename T> [[gnu::always_inline]] constexpr T evaluate(Op op, T x, T y) {
  using Signed = std::make_signed_t<T>;
  using Double = std::conditional_t<sizeof(T) == 2, uint32_t, uint64_t>;
  using SignedDouble = std::make_signed_t<Double>;
  constexpr int bits = std::numeric_limits<T>::digits;
  constexpr T ones = std::numeric_limits<T>::max();
  constexpr SignedDouble least = std::numeric_limits<Signed>::min();
  const SignedDouble sx = static_cast<Signed>(x);
  const SignedDouble sy = static_cast<Signed>(y);
  switch (op) {
  case Op::Add:
    return x + y;
  case Op::Sub:
    return x - y;
  case Op::Mul:
    return Double{x} * y;
  case Op::MulHighS:
    return (sx * sy) >> bits;
  case Op::MulHighU:
    return (Double{x} * y) >> bits;
  case Op::MulRound:
    return (((sx * sy) >> (bits - 2)) + 1) >> 1;
  case Op::MulDoubleSat:
    return std::min((sx * sy) >> (bits - 1), ~least);
  case Op::MulRoundSat:
    return std::min((((sx * sy) >> (bits - 2)) + 1) >> 1, ~least);
  case Op::And:
    return x & y;
  case Op::Or:
    return x | y;
  case Op::Xor:
    return x ^ y;
  case Op::Shl:
    return uint32_t{x} << y;
  case Op::ShrU:
    return x >> y;
  case Op::ShrS:
    return static_cast<Signed>(x) >> y;
  case Op::ShrRound:
    return ((2 * sx >> y) + 1) >> 1;
  case Op::MinS:
    return sx < sy ? x : y;
  case Op::MinU:
    return x < y ? x : y;
  case Op::MaxS:
    return sx > sy ? x : y;
  case Op::MaxU:
    return x > y ? x : y;
  case Op::AddSatS:
    return std::clamp(sx + sy, least, ~least);
  case Op::AddSatU:
    return static_cast<T>(x + y) < x ? ones : x + y;
  case Op::SubSatS:
    return std::clamp(sx - sy, least, ~least);
  case Op::SubSatU:
    return x > y ? x - y : 0;
  case Op::Equal:
    return x == y ? ones : 0;
  case Op::GreaterS:
    return sx > sy ? ones : 0;
  case Op::GreaterU:
    return x > y ? ones : 0;
  }
  return 0;
}

/// out[i] = evaluate(op, x[i], y[i]). `out` overlaps neither operand.
void evaluateRow(Op op, uint16_t *out, const uint16_t *x, const uint16_t *y, size_t count);
void evaluateRow(Op op, uint32_t *out, const uint32_t *x, const uint32_t *y, size_t count);

/// The size of a word. Comments call the number of such words R, which is 2^16 or 2^32.
struct Width {
  unsigned bits = 16;

  int64_t count() const { return int64_t{1} << bits; }
  int64_t leastSigned() const { return -count() / 2; }
  unsigned bytes() const { return bits / 8; }
  Word wrap(int64_t value) const { return value & (count() - 1); }
  /// The integer from `base` to base + R - 1 that equals the value mod R.
  int64_t readFrom(int64_t base, int64_t value) const { return base + wrap(value - base); }
  int64_t asSigned(int64_t value) const { return readFrom(leastSigned(), value); }
  Word evaluate(Op op, Word x, Word y) const {
    return bits == 16 ? verify::evaluate<uint16_t>(op, x, y) : verify::evaluate<uint32_t>(op, x, y);
  }
  bool operator==(const Width &) const = default;
};

} // namespace bfly::verify
