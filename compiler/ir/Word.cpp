#include "ir/Word.h"

#include "llvm/Support/ErrorHandling.h"

namespace bfly {

llvm::ArrayRef<WordOpInfo> wordOps() {
  using enum WordOp;
  using enum WordOpInfo::Family;
  static constexpr WordOpInfo table[] = {
      {Add, "add", Simple},
      {Sub, "sub", Simple},
      {AddSaturated, "adds", Simple, true},
      {SubSaturated, "subs", Simple, true},
      {AddUnsignedSaturated, "addus", Simple, true},
      {SubUnsignedSaturated, "subus", Simple, true},
      {MulLow, "mullo", Multiply},
      {MulHigh, "mulhi", Multiply},
      {MulHighUnsigned, "mulhu", Multiply},
      {MulHighRounded, "mulhrs", Multiply, true},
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

int64_t compute(WordOp op, WordType word, int64_t a, int64_t b) {
  const Interval asSigned = word.signedRange();
  const int64_t x = word.read(a, asSigned.lo), y = word.read(b, asSigned.lo);
  switch (op) {
  case WordOp::Add:
    return a + b;
  case WordOp::Sub:
    return a - b;
  case WordOp::AddSaturated:
    return std::clamp(x + y, asSigned.lo, asSigned.hi);
  case WordOp::SubSaturated:
    return std::clamp(x - y, asSigned.lo, asSigned.hi);
  case WordOp::AddUnsignedSaturated:
    return std::min(a + b, word.unsignedRange().hi);
  case WordOp::SubUnsignedSaturated:
    return std::max<int64_t>(a - b, 0);
  case WordOp::MulLow:
    return x * y;
  case WordOp::MulHigh:
    return x * y >> word.bits;
  case WordOp::MulHighUnsigned:
    return static_cast<int64_t>(static_cast<uint64_t>(a) * b >> word.bits);
  case WordOp::MulHighRounded:
    return (x * y + word.modulus() / 4) >> (word.bits - 1);
  case WordOp::ShiftLeft:
    return a << b;
  case WordOp::ShiftRight:
    return a >> b;
  case WordOp::ShiftRightSigned:
    return x >> b;
  case WordOp::And:
    return a & b;
  case WordOp::Or:
    return a | b;
  case WordOp::Xor:
    return a ^ b;
  case WordOp::Min:
    return std::min(x, y);
  case WordOp::Max:
    return std::max(x, y);
  case WordOp::MinUnsigned:
    return std::min(a, b);
  case WordOp::MaxUnsigned:
    return std::max(a, b);
  case WordOp::Greater:
    return x > y ? -1 : 0;
  case WordOp::Equal:
    return a == b ? -1 : 0;
  }
  llvm_unreachable("every operation has a case");
}

} // namespace

Word applyWordOp(WordOp op, WordType word, Word a, Word b) {
  return word.read(compute(op, word, a, b), 0);
}

} // namespace bfly
