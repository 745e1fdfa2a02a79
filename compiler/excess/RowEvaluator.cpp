#include "excess/RowEvaluator.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

template <typename T, typename Function>
[[gnu::always_inline]] inline void forLanes(const Lane *a, const Lane *b, Lane *__restrict out,
                                            Function function) {
  for (size_t i = 0; i < RowEvaluator::width; ++i)
    out[i] = static_cast<Lane>(function(static_cast<T>(a[i]), static_cast<T>(b[i])));
}

BFLY_VECTORISED void applyToLanes(WordOp op, const Lane *a, const Lane *b, Lane *out) {
  using S = int16_t;
  using U = uint16_t;
  const unsigned distance = b[0] & 15;
  switch (op) {
  case WordOp::Add:
    return forLanes<U>(a, b, out, [](U x, U y) { return x + y; });
  case WordOp::Sub:
    return forLanes<U>(a, b, out, [](U x, U y) { return x - y; });
  case WordOp::AddSaturated:
    return forLanes<S>(a, b, out, [](S x, S y) { return std::clamp(x + y, -32768, 32767); });
  case WordOp::SubSaturated:
    return forLanes<S>(a, b, out, [](S x, S y) { return std::clamp(x - y, -32768, 32767); });
  case WordOp::AddUnsignedSaturated:
    return forLanes<U>(a, b, out, [](U x, U y) { return std::min(x + y, 65535); });
  case WordOp::SubUnsignedSaturated:
    return forLanes<U>(a, b, out, [](U x, U y) { return std::max(x - y, 0); });
  case WordOp::MulLow:
    return forLanes<S>(a, b, out, [](S x, S y) { return x * y; });
  case WordOp::MulHigh:
    return forLanes<S>(a, b, out, [](S x, S y) { return x * y >> 16; });
  case WordOp::MulHighUnsigned:
    return forLanes<U>(a, b, out, [](U x, U y) { return uint32_t{x} * y >> 16; });
  case WordOp::MulHighRounded:
    return forLanes<S>(a, b, out, [](S x, S y) { return ((x * y >> 14) + 1) >> 1; });
  case WordOp::ShiftLeft:
    return forLanes<U>(a, b, out, [=](U x, U) { return x << distance; });
  case WordOp::ShiftRight:
    return forLanes<U>(a, b, out, [=](U x, U) { return x >> distance; });
  case WordOp::ShiftRightSigned:
    return forLanes<S>(a, b, out, [=](S x, S) { return x >> distance; });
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

BFLY_VECTORISED void countFrom(Lane first, Lane step, Lane *out) {
  for (size_t i = 0; i < RowEvaluator::width; ++i, first += step)
    out[i] = first;
}

BFLY_VECTORISED void subtract(const Lane *in, Lane offset, Lane *__restrict out) {
  for (size_t i = 0; i < RowEvaluator::width; ++i)
    out[i] = in[i] - offset;
}

} // namespace

RowEvaluator::RowEvaluator(const Instance &instance)
    : routine(*instance.routine), rows((routine.nodes.size() + 1) * width) {
  for (auto [index, value] : llvm::enumerate(instance.words))
    if (value != 0)
      std::fill_n(row(index), width, value);
}

const Lane *RowEvaluator::run(int64_t first, int step, int64_t least) {
  const size_t count = routine.nodes.size();
  for (auto [index, node] : llvm::enumerate(routine.nodes))
    if (node.kind == WordNode::Input)
      countFrom(first, step, row(index));
    else if (node.kind == WordNode::Operation)
      applyToLanes(node.op, row(node.a), row(node.b), row(index));
  subtract(row(count - 1), least, row(count));
  return row(count);
}

} // namespace bfly
