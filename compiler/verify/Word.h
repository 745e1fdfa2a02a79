// The model of each operation on a 16-bit word. Every proof rests on `evaluate`.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Loops over rows of words are compiled twice, and the loader picks by CPU.
#if defined(__x86_64__) && defined(__GLIBC__)
#define BFLY_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define BFLY_VECTORISED
#endif

namespace bfly::verify {

using Word = uint16_t;
constexpr int wordBits = 16;
constexpr int32_t wordCount = 1 << wordBits;
constexpr int32_t leastSigned = -wordCount / 2;

/// The integers from lo to hi, both included.
struct Range {
  int32_t lo = 0;
  int32_t hi = 0;

  int32_t width() const { return hi - lo; }
  bool operator==(const Range &) const = default;
};

// clang-format off
#define BFLY_WORD_OPS(ROW)                                                                         \
  ROW(Add) ROW(Sub) ROW(Mul) ROW(MulHighS) ROW(MulHighU) ROW(MulRound)                             \
  ROW(And) ROW(Or) ROW(Xor) ROW(Shl) ROW(ShrU) ROW(ShrS)                                           \
  ROW(MinS) ROW(MinU) ROW(MaxS) ROW(MaxU) ROW(AddSatS) ROW(AddSatU) ROW(SubSatS) ROW(SubSatU)      \
  ROW(Equal) ROW(GreaterS) ROW(GreaterU)
// clang-format on

/// S reads words as signed and U as unsigned. A comparison gives all ones or zero.
enum class Op : uint8_t {
#define BFLY_ROW(NAME) NAME,
  BFLY_WORD_OPS(BFLY_ROW)
#undef BFLY_ROW
};

constexpr bool isShift(Op op) { return op == Op::Shl || op == Op::ShrU || op == Op::ShrS; }

/// A shift count must be below 16.
[[gnu::always_inline]] constexpr Word evaluate(Op op, Word x, Word y) {
  const int32_t sx = static_cast<int16_t>(x);
  const int32_t sy = static_cast<int16_t>(y);
  switch (op) {
  case Op::Add:
    return x + y;
  case Op::Sub:
    return x - y;
  case Op::Mul:
    return uint32_t{x} * y;
  case Op::MulHighS:
    return (sx * sy) >> 16;
  case Op::MulHighU:
    return (uint32_t{x} * y) >> 16;
  case Op::MulRound:
    return (((sx * sy) >> 14) + 1) >> 1;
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
    return sx >> y;
  case Op::MinS:
    return sx < sy ? x : y;
  case Op::MinU:
    return x < y ? x : y;
  case Op::MaxS:
    return sx > sy ? x : y;
  case Op::MaxU:
    return x > y ? x : y;
  case Op::AddSatS:
    return std::clamp(sx + sy, -32768, 32767);
  case Op::AddSatU:
    return static_cast<Word>(x + y) < x ? 0xffff : x + y;
  case Op::SubSatS:
    return std::clamp(sx - sy, -32768, 32767);
  case Op::SubSatU:
    return x > y ? x - y : 0;
  case Op::Equal:
    return x == y ? 0xffff : 0;
  case Op::GreaterS:
    return sx > sy ? 0xffff : 0;
  case Op::GreaterU:
    return x > y ? 0xffff : 0;
  }
  return 0;
}

/// out[i] = evaluate(op, x[i], y[i]). `out` overlaps neither operand.
void evaluateRow(Op op, Word *out, const Word *x, const Word *y, size_t count);

} // namespace bfly::verify
