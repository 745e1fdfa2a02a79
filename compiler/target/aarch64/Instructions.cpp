// The arithmetic instructions of NEON, and what each class of instruction costs.

#include "target/aarch64/Tables.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using llvm::Value;

namespace bfly::aarch64 {
namespace {

using Op = llvm::Instruction;

template <llvm::Intrinsic::ID id>
Value *buildIntrinsic(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  return builder.CreateIntrinsic(operands[0]->getType(), id, operands);
}

/// LLVM spells it as a shift left, by a negative distance.
Value *buildRoundingShift(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  return buildIntrinsic<llvm::Intrinsic::aarch64_neon_srshl>(
      builder, {operands[0], builder.CreateNeg(operands[1])});
}

/// The double words of a vector.
Value *asDoubles(llvm::IRBuilderBase &builder, Value *words) {
  auto *type = llvm::cast<llvm::VectorType>(words->getType());
  return builder.CreateBitCast(words, llvm::VectorType::getExtendedElementVectorType(
                                          llvm::VectorType::getHalfElementsVectorType(type)));
}

template <Op::BinaryOps op>
Value *buildOnDoubles(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  Value *x = asDoubles(builder, operands[0]), *y = asDoubles(builder, operands[1]);
  return builder.CreateBitCast(builder.CreateBinOp(op, x, y), operands[0]->getType());
}

/// The last two operands are the factors. The product is added to a first one, if there is one.
template <unsigned half, Op::BinaryOps op>
Value *buildLongProduct(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  auto *words = llvm::cast<llvm::FixedVectorType>(operands[0]->getType());
  const int lanes = static_cast<int>(words->getNumElements() / 2);
  auto extended = [&](Value *factor) {
    Value *part = builder.CreateShuffleVector(
        factor, llvm::to_vector(llvm::seq<int>(half * lanes, (half + 1) * lanes)));
    return builder.CreateSExt(part, part->getType()->getExtendedType());
  };
  Value *x = extended(operands.end()[-2]), *y = extended(operands.back());
  Value *result = builder.CreateMul(x, y);
  if (operands.size() == 3)
    result = builder.CreateBinOp(op, asDoubles(builder, operands[0]), result);
  return builder.CreateBitCast(result, words);
}

template <Op::BinaryOps op>
std::array<InstructionRow, 2> longRows(WordType word, llvm::StringRef lower, llvm::StringRef upper,
                                       std::optional<uint8_t> tied) {
  const Work work{{LongMultiply}, inRegisters, 0, tied};
  return {{{lower, word, std::nullopt, work, buildLongProduct<0, op>},
           {upper, word, std::nullopt, work, buildLongProduct<1, op>}}};
}

DoubleRows makeDoubleRows(WordType word) {
  return {{"add", word, std::nullopt, {{Simple}}, buildOnDoubles<Op::Add>},
          {"sub", word, std::nullopt, {{Simple}}, buildOnDoubles<Op::Sub>},
          longRows<Op::Add>(word, "smull", "smull2", std::nullopt),
          longRows<Op::Add>(word, "smlal", "smlal2", 0),
          longRows<Op::Sub>(word, "smlsl", "smlsl2", 0)};
}

} // namespace

std::vector<Unit> units() {
  constexpr bool slow = true;
  return {
      {Unit::Simple, 8},          // Simple
      {Unit::Simple, 9},          // Shift: it has fewer ports to choose from.
      {Unit::Simple, 10, slow},   // RoundingShift
      {Unit::Multiply, 22, slow}, // Multiply: half the ports, and two cycles on the smaller cores.
      {Unit::Multiply, 15, slow}, // LongMultiply
      {Unit::Shuffle, 8},         // Permute
      {Unit::Shuffle, 12},        // Lookup: its mask takes a register and a load.
  };
}

std::vector<InstructionRow> instructions() {
  using enum WordOp;
  namespace id = llvm::Intrinsic;
  constexpr bool byElement = true;
  const Work simple{{Simple}}, shift{{Shift}}, multiply{{Multiply}};
  const Work accumulate{{Multiply}, inRegisters, 0, 0};
  const Pattern multiplyAdd{Add, {0, {MulLow, {1, 2}}}},
      multiplySubtract{Sub, {0, {MulLow, {1, 2}}}};
  // There is no plain high product, so it is gathered from the double words of both halves.
  const Work highProduct{{LongMultiply, LongMultiply, Permute}, inRegisters, 1};
  const Work roundedProduct{
      {LongMultiply, LongMultiply, RoundingShift, RoundingShift}, inRegisters, 1};

  // clang-format off
  std::vector<InstructionRow> rows{
      {"sqadd", {16}, AddSaturated,         simple},
      {"sqsub", {16}, SubSaturated,         simple},
      {"uqadd", {16}, AddUnsignedSaturated, simple},
      {"uqsub", {16}, SubUnsignedSaturated, simple},
      {"smull", {16}, MulHighRounded,       roundedProduct},
  };
  for (const WordType word : {WordType{16}, WordType{32}})
    rows.insert(rows.end(), {
      {"add",      word, Add,               simple},
      {"sub",      word, Sub,               simple},
      {"mul",      word, MulLow,            multiply,   nullptr, byElement},
      {"mla",      word, multiplyAdd,       accumulate, nullptr, byElement},
      {"mls",      word, multiplySubtract,  accumulate, nullptr, byElement},
      {"sqdmulh",  word, MulDoubled,        multiply,
       buildIntrinsic<id::aarch64_neon_sqdmulh>, byElement},
      {"sqrdmulh", word, MulDoubledRounded, multiply,
       buildIntrinsic<id::aarch64_neon_sqrdmulh>, byElement},
      {"smull",    word, MulHigh,           highProduct},
      {"umull",    word, MulHighUnsigned,   highProduct},
      {"shl",      word, ShiftLeft,         shift},
      {"ushr",     word, ShiftRight,        shift},
      {"sshr",     word, ShiftRightSigned,  shift},
      {"srshr",    word, ShiftRightRounded, {{RoundingShift}}, buildRoundingShift},
      {"and",      word, And,               simple},
      {"orr",      word, Or,                simple},
      {"eor",      word, Xor,               simple},
      {"smin",     word, Min,               simple},
      {"smax",     word, Max,               simple},
      {"umin",     word, MinUnsigned,       simple},
      {"umax",     word, MaxUnsigned,       simple},
      {"cmgt",     word, Greater,           simple},
      {"cmeq",     word, Equal,             simple},
    });
  // clang-format on
  return rows;
}

const DoubleRows &doubleRows(WordType word) {
  static const DoubleRows of16 = makeDoubleRows({16}), of32 = makeDoubleRows({32});
  return word.bits == 16 ? of16 : of32;
}

} // namespace bfly::aarch64
