// Applies `evaluate` to rows of words.

#include "verify/spec/Word.h"

namespace bfly::verify {
namespace {

template <typename T>
[[gnu::always_inline]] inline void evaluateEach(Op op, T *__restrict out, const T *x, const T *y,
                                                size_t count) {
  // With the operation constant in each loop, the loop becomes that one vector instruction.
  switch (op) {
#define BFLY_ROW(NAME)                                                                             \
  case Op::NAME:                                                                                   \
    for (size_t i = 0; i < count; ++i)                                                             \
      out[i] = evaluate(Op::NAME, x[i], y[i]);                                                     \
    return;
    BFLY_WORD_OPS(BFLY_ROW)
#undef BFLY_ROW
  }
}

BFLY_VECTORISED void evaluate16(Op op, uint16_t *out, const uint16_t *x, const uint16_t *y,
                                size_t count) {
  evaluateEach(op, out, x, y, count);
}

BFLY_VECTORISED void evaluate32(Op op, uint32_t *out, const uint32_t *x, const uint32_t *y,
                                size_t count) {
  evaluateEach(op, out, x, y, count);
}

} // namespace

void evaluateRow(Op op, uint16_t *out, const uint16_t *x, const uint16_t *y, size_t count) {
  evaluate16(op, out, x, y, count);
}

void evaluateRow(Op op, uint32_t *out, const uint32_t *x, const uint32_t *y, size_t count) {
  evaluate32(op, out, x, y, count);
}

} // namespace bfly::verify
