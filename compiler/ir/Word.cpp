// The table of word operations, and what each computes.

#include "ir/Word.h"

#include "llvm/Support/ErrorHandling.h"

namespace bfly {

llvm::ArrayRef<WordOpInfo> wordOps() {
  using enum WordOp;
  using enum WordOpInfo::Family;
  constexpr bool commutes = true;
  static constexpr WordOpInfo table[] = {
      {Add, "add", Simple, commutes},
      {Sub, "sub", Simple},
      {AddSaturated, "adds", Simple, commutes},
      {SubSaturated, "subs", Simple},
      {AddUnsignedSaturated, "addus", Simple, commutes},
      {SubUnsignedSaturated, "subus", Simple},
      {MulLow, "mullo", Multiply, commutes},
      {MulHigh, "mulhi", Multiply, commutes},
      {MulHighUnsigned, "mulhu", Multiply, commutes},
      {MulHighRounded, "mulhrs", Multiply, commutes},
      {MulDoubled, "sqdmulh", Multiply, commutes},
      {MulDoubledRounded, "sqrdmulh", Multiply, commutes},
      {ShiftLeft, "shl", Shift},
      {ShiftRight, "shr", Shift},
      {ShiftRightSigned, "sar", Shift},
      {ShiftRightRounded, "srshr", Shift},
      {And, "and", Simple, commutes},
      {Or, "or", Simple, commutes},
      {Xor, "xor", Simple, commutes},
      {Min, "mins", Simple, commutes},
      {Max, "maxs", Simple, commutes},
      {MinUnsigned, "minu", Simple, commutes},
      {MaxUnsigned, "maxu", Simple, commutes},
      {Greater, "cmpgt", Simple},
      {Equal, "cmpeq", Simple, commutes},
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
  case WordOp::MulDoubled:
    return std::min(x * y >> (word.bits - 1), asSigned.hi);
  case WordOp::MulDoubledRounded:
    return std::min((x * y + word.modulus() / 4) >> (word.bits - 1), asSigned.hi);
  case WordOp::ShiftLeft:
    return a << b;
  case WordOp::ShiftRight:
    return a >> b;
  case WordOp::ShiftRightSigned:
    return x >> b;
  case WordOp::ShiftRightRounded:
    return (x + (int64_t{1} << b) / 2) >> b;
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

Word applyWordOp(WordOp op, WordType word, llvm::ArrayRef<Word> operands) {
  return word.read(compute(op, word, operands.front(), operands.back()), 0);
}

} // namespace bfly
