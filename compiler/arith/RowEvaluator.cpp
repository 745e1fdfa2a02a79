// One plain loop for each operation, which the C++ compiler turns into vector instructions.

#include "arith/RowEvaluator.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

template <typename T, typename U, typename Function>
[[gnu::always_inline]] inline void forLanes(const U *a, const U *b, U *__restrict out,
                                            Function function) {
  for (size_t i = 0; i < RowEvaluator::width; ++i)
    out[i] = static_cast<U>(function(static_cast<T>(a[i]), static_cast<T>(b[i])));
}

template <typename U>
[[gnu::always_inline]] inline void applyOp(WordOp op, const U *a, const U *b, U *out) {
  using S = std::make_signed_t<U>;
  using Wide = std::conditional_t<sizeof(U) == 2, int32_t, int64_t>;
  using UnsignedWide = std::make_unsigned_t<Wide>;
  constexpr unsigned bits = std::numeric_limits<U>::digits;
  constexpr Wide least = std::numeric_limits<S>::min(), most = std::numeric_limits<S>::max();
  const unsigned distance = b[0] % bits;
  switch (op) {
  case WordOp::Add:
    return forLanes<U>(a, b, out, [](U x, U y) { return x + y; });
  case WordOp::Sub:
    return forLanes<U>(a, b, out, [](U x, U y) { return x - y; });
  case WordOp::AddSaturated:
    return forLanes<S>(a, b, out,
                       [](S x, S y) { return std::clamp(Wide{x} + y, Wide{least}, Wide{most}); });
  case WordOp::SubSaturated:
    return forLanes<S>(a, b, out,
                       [](S x, S y) { return std::clamp(Wide{x} - y, Wide{least}, Wide{most}); });
  case WordOp::AddUnsignedSaturated:
    return forLanes<U>(a, b, out, [](U x, U y) { return std::min(Wide{x} + y, 2 * most + 1); });
  case WordOp::SubUnsignedSaturated:
    return forLanes<U>(a, b, out, [](U x, U y) { return std::max<Wide>(Wide{x} - y, 0); });
  case WordOp::MulLow:
    return forLanes<U>(a, b, out, [](U x, U y) { return 1U * x * y; });
  case WordOp::MulHigh:
    return forLanes<S>(a, b, out, [](S x, S y) { return Wide{x} * y >> bits; });
  case WordOp::MulHighUnsigned:
    return forLanes<U>(a, b, out, [](U x, U y) { return UnsignedWide{x} * y >> bits; });
  case WordOp::MulHighRounded:
    return forLanes<S>(a, b, out, [](S x, S y) { return ((Wide{x} * y >> (bits - 2)) + 1) >> 1; });
  case WordOp::MulDoubled:
    return forLanes<S>(a, b, out,
                       [](S x, S y) { return std::min(Wide{x} * y >> (bits - 1), Wide{most}); });
  case WordOp::MulDoubledRounded:
    return forLanes<S>(a, b, out, [](S x, S y) {
      return std::min(((Wide{x} * y >> (bits - 2)) + 1) >> 1, Wide{most});
    });
  case WordOp::ShiftLeft:
    return forLanes<U>(a, b, out, [=](U x, U) { return x << distance; });
  case WordOp::ShiftRight:
    return forLanes<U>(a, b, out, [=](U x, U) { return x >> distance; });
  case WordOp::ShiftRightSigned:
    return forLanes<S>(a, b, out, [=](S x, S) { return x >> distance; });
  case WordOp::ShiftRightRounded:
    return forLanes<S>(a, b, out,
                       [=](S x, S) { return (x + (Wide{1} << distance) / 2) >> distance; });
  case WordOp::And:
    return forLanes<U>(a, b, out, [](U x, U y) { return x & y; });
  case WordOp::Or:
    return forLanes<U>(a, b, out, [](U x, U y) { return x | y; });
  case WordOp::Xor:
    return forLanes<U>(a, b, out, [](U x, U y) { return x ^ y; });
  case WordOp::Min:
    return forLanes<S>(a, b, out, [](S x, S y) { return x < y ? x : y; });
  case WordOp::Max:
    return forLanes<S>(a, b, out, [](S x, S y) { return x > y ? x : y; });
  case WordOp::MinUnsigned:
    return forLanes<U>(a, b, out, [](U x, U y) { return x < y ? x : y; });
  case WordOp::MaxUnsigned:
    return forLanes<U>(a, b, out, [](U x, U y) { return x > y ? x : y; });
  case WordOp::Greater:
    return forLanes<S>(a, b, out, [](S x, S y) { return x > y ? -1 : 0; });
  case WordOp::Equal:
    return forLanes<U>(a, b, out, [](U x, U y) { return x == y ? -1 : 0; });
  }
}

template <typename U>
[[gnu::always_inline]] inline void runRow(const Routine &routine, U *rows, U first, U step,
                                          U least) {
  constexpr size_t width = RowEvaluator::width;
  U *out = rows;
  for (size_t index = 0; index < routine.nodes.size(); ++index, out += width) {
    const WordNode &node = routine.nodes[index];
    if (node.kind == WordNode::Input)
      for (U i = 0; i < width; ++i)
        out[i] = first + 1U * i * step;
    else if (node.kind == WordNode::Operation)
      applyOp(node.op, rows + node.operands.front() * width, rows + node.operands.back() * width,
              out);
  }
  forLanes<U>(out - width, out - width, out, [=](U x, U) { return x - least; });
}

template <typename U> [[gnu::always_inline]] inline Interval scan(const U *words, size_t count) {
  U least = std::numeric_limits<U>::max(), most = 0;
  for (size_t i = 0; i < count; ++i) {
    least = std::min(least, words[i]);
    most = std::max(most, words[i]);
  }
  return {least, most};
}

// A template cannot have a version for each processor.
BFLY_VECTORISED Interval scan16(const uint16_t *words, size_t count) { return scan(words, count); }
BFLY_VECTORISED Interval scan32(const uint32_t *words, size_t count) { return scan(words, count); }

BFLY_VECTORISED void run16(const Routine &routine, uint16_t *rows, int64_t first, int step,
                           int64_t least) {
  runRow<uint16_t>(routine, rows, first, step, least);
}
BFLY_VECTORISED void run32(const Routine &routine, uint32_t *rows, int64_t first, int step,
                           int64_t least) {
  runRow<uint32_t>(routine, rows, first, step, least);
}

} // namespace

template <typename Bits>
BasicRowEvaluator<Bits>::BasicRowEvaluator(const Instance &instance)
    : routine(*instance.routine), rows((routine.nodes.size() + 1) * width) {
  for (auto [index, value] : llvm::enumerate(instance.words))
    if (value != 0)
      std::fill_n(row(index), width, value);
}

template <typename Bits>
const Bits *BasicRowEvaluator<Bits>::run(int64_t first, int step, int64_t least) {
  if constexpr (sizeof(Bits) == 2)
    run16(routine, rows.data(), first, step, least);
  else
    run32(routine, rows.data(), first, step, least);
  return row(routine.nodes.size());
}

template class BasicRowEvaluator<uint16_t>;
template class BasicRowEvaluator<uint32_t>;

Interval extremesOf(const uint16_t *words, size_t count) { return scan16(words, count); }
Interval extremesOf(const uint32_t *words, size_t count) { return scan32(words, count); }

} // namespace bfly
