#include "ir/Word.h"

namespace bfly {

llvm::ArrayRef<WordOpInfo> wordOps() {
  using enum WordOp;
  using enum WordOpInfo::Family;
  static constexpr WordOpInfo table[] = {
      {Add, "add", Simple},
      {Sub, "sub", Simple},
      {AddSaturated, "adds", Simple},
      {SubSaturated, "subs", Simple},
      {AddUnsignedSaturated, "addus", Simple},
      {SubUnsignedSaturated, "subus", Simple},
      {MulLow, "mullo", Multiply},
      {MulHigh, "mulhi", Multiply},
      {MulHighUnsigned, "mulhu", Multiply},
      {MulHighRounded, "mulhrs", Multiply},
      {ShiftLeft, "shl", Shift},
      {ShiftRight, "shr", Shift},
      {ShiftRightSigned, "sar", Shift},
      {And, "and", Simple},
      {Or, "or", Simple},
      {Xor, "xor", Simple},
      {Min, "mins", Simple},
      {Max, "maxs", Simple},
      {MinUnsigned, "minu", Simple},
      {MaxUnsigned, "maxu", Simple},
      {Greater, "cmpgt", Simple},
      {Equal, "cmpeq", Simple},
  };
  return table;
}

namespace {

template <typename Lane, typename Function>
[[gnu::always_inline]] inline void forLanes(const Word *a, const Word *b, Word *__restrict out,
                                            size_t count, Function function) {
  for (size_t i = 0; i < count; ++i)
    out[i] = static_cast<Word>(function(static_cast<Lane>(a[i]), static_cast<Lane>(b[i])));
}

BFLY_VECTORISED void applyToLanes(WordOp op, const Word *a, const Word *b, Word *out,
                                  size_t count) {
  using S = int16_t;
  using U = uint16_t;
  const unsigned distance = b[0] & 15;
  switch (op) {
  case WordOp::Add:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x + y; });
  case WordOp::Sub:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x - y; });
  case WordOp::AddSaturated:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return std::clamp(x + y, -32768, 32767); });
  case WordOp::SubSaturated:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return std::clamp(x - y, -32768, 32767); });
  case WordOp::AddUnsignedSaturated:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return std::min(x + y, 65535); });
  case WordOp::SubUnsignedSaturated:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return std::max(x - y, 0); });
  case WordOp::MulLow:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return x * y; });
  case WordOp::MulHigh:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return x * y >> 16; });
  case WordOp::MulHighUnsigned:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return uint32_t{x} * y >> 16; });
  case WordOp::MulHighRounded:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return ((x * y >> 14) + 1) >> 1; });
  case WordOp::ShiftLeft:
    return forLanes<U>(a, b, out, count, [=](U x, U) { return x << distance; });
  case WordOp::ShiftRight:
    return forLanes<U>(a, b, out, count, [=](U x, U) { return x >> distance; });
  case WordOp::ShiftRightSigned:
    return forLanes<S>(a, b, out, count, [=](S x, S) { return x >> distance; });
  case WordOp::And:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x & y; });
  case WordOp::Or:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x | y; });
  case WordOp::Xor:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x ^ y; });
  case WordOp::Min:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return x < y ? x : y; });
  case WordOp::Max:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return x > y ? x : y; });
  case WordOp::MinUnsigned:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x < y ? x : y; });
  case WordOp::MaxUnsigned:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x > y ? x : y; });
  case WordOp::Greater:
    return forLanes<S>(a, b, out, count, [](S x, S y) { return x > y ? -1 : 0; });
  case WordOp::Equal:
    return forLanes<U>(a, b, out, count, [](U x, U y) { return x == y ? -1 : 0; });
  }
}

} // namespace

void applyWordOp(WordOp op, const Word *a, const Word *b, Word *out, size_t count) {
  applyToLanes(op, a, b, out, count);
}

} // namespace bfly
