#include "verify/Word.h"

namespace bfly::verify {
namespace {

BFLY_VECTORISED void evaluateEach(Op op, Word *__restrict out, const Word *x, const Word *y,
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

} // namespace

void evaluateRow(Op op, Word *out, const Word *x, const Word *y, size_t count) {
  evaluateEach(op, out, x, y, count);
}

} // namespace bfly::verify
