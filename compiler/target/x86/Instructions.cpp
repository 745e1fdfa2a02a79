// The arithmetic instructions of x86, and what each class of instruction costs.

#include "target/x86/Tables.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"

using llvm::Value;

namespace bfly::x86 {
namespace {

/// Calls the intrinsic for a register of 128, 256 or 512 bits, whatever elements it sees there.
template <llvm::Intrinsic::ID... byWidth>
Value *buildIntrinsic(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  llvm::Type *words = operands[0]->getType();
  const llvm::Intrinsic::ID id =
      std::array{byWidth...}[llvm::Log2_64(words->getPrimitiveSizeInBits() / segmentBits)];
  llvm::FunctionType *type = llvm::Intrinsic::getType(builder.getContext(), id);
  llvm::SmallVector<Value *, 2> arguments;
  for (auto [operand, wanted] : llvm::zip_equal(operands, type->params()))
    arguments.push_back(builder.CreateBitCast(operand, wanted));
  return builder.CreateBitCast(builder.CreateIntrinsic(type->getReturnType(), id, arguments),
                               words);
}

llvm::FixedVectorType *doublesIn(const Value *words) {
  auto *type = llvm::cast<llvm::FixedVectorType>(words->getType());
  return llvm::FixedVectorType::get(
      llvm::IntegerType::get(type->getContext(), 2 * type->getScalarSizeInBits()),
      type->getNumElements() / 2);
}

/// With one operand, it is a shift by a word.
template <llvm::Instruction::BinaryOps op>
Value *buildOnDoubles(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  llvm::Type *words = operands[0]->getType(), *doubles = doublesIn(operands[0]);
  Value *x = builder.CreateBitCast(operands[0], doubles);
  Value *y = operands.size() == 1 ? llvm::ConstantInt::get(doubles, words->getScalarSizeInBits())
                                  : builder.CreateBitCast(operands[1], doubles);
  return builder.CreateBitCast(builder.CreateBinOp(op, x, y), words);
}

template <bool isSigned>
Value *buildEvenProducts(llvm::IRBuilderBase &builder, llvm::ArrayRef<Value *> operands) {
  auto evenLanes = [&](Value *words) {
    Value *both = builder.CreateBitCast(words, doublesIn(words));
    return isSigned ? builder.CreateAShr(builder.CreateShl(both, 32), 32)
                    : builder.CreateAnd(both, UINT32_MAX);
  };
  Value *x = evenLanes(operands[0]), *y = evenLanes(operands[1]);
  return builder.CreateBitCast(builder.CreateMul(x, y), operands[0]->getType());
}

DoubleRows makeDoubleRows(WordType word, const std::array<llvm::StringRef, 4> &names) {
  using Op = llvm::Instruction;
  return {{names[0], word, std::nullopt, {{Simple}, eitherOperand}, buildOnDoubles<Op::Add>},
          {names[1], word, std::nullopt, {{Simple}, secondOperand}, buildOnDoubles<Op::Sub>},
          {names[2], word, std::nullopt, {{Shift}}, buildOnDoubles<Op::Shl>},
          {names[3], word, std::nullopt, {{Shift}}, buildOnDoubles<Op::LShr>}};
}

} // namespace

std::vector<Unit> units() {
  constexpr bool slow = true;
  return {
      {Unit::Simple, 8},          // Simple
      {Unit::Simple, 8},          // Compare
      {Unit::Simple, 8},          // Saturate
      {Unit::Simple, 8},          // Shift
      {Unit::Multiply, 9, slow},  // Multiply: it has fewer ports to choose from.
      {Unit::Multiply, 13, slow}, // WideMultiply: two turns on Intel, and one on AMD.
      {Unit::Shuffle, 8},         // Shuffle
      {Unit::Shuffle, 10},        // MaskShuffle: its mask takes a register or a load.
      {Unit::Shuffle, 8, slow},   // Cross
      {Unit::Shuffle, 10, slow},  // Permute: most take a mask too.
      {Unit::Shuffle, 20, slow},  // PermuteWords: two or three micro-operations.
  };
}

std::vector<InstructionRow> instructions(Level level) {
  using enum WordOp;
  namespace id = llvm::Intrinsic;
  constexpr WordType w{16}, d{32};
  auto one = [](UnitId unit, uint8_t memoryOperands) { return Work{{unit}, memoryOperands}; };
  // LLVM does not always find the high products in widened arithmetic, so they get intrinsics.
  auto unlessPortable = [&](InstructionRow::Builder build) {
    return level == Sse2 ? nullptr : build;
  };
  // There is no high product of 32-bit words. It takes two products of even lanes, and shuffles to
  // bring the odd lanes down and to gather the high halves. EvenProducts.h saves some of those.
  const Work highProduct{{Multiply, Multiply, Shuffle, Shuffle, Shuffle}, neitherOperand, 3};

  // clang-format off
  return {
      {"vpaddw",    w, Add,                  one(Simple, eitherOperand)},
      {"vpaddd",    d, Add,                  one(Simple, eitherOperand)},
      {"vpsubw",    w, Sub,                  one(Simple, secondOperand)},
      {"vpsubd",    d, Sub,                  one(Simple, secondOperand)},
      {"vpaddsw",   w, AddSaturated,         one(Saturate, eitherOperand)},
      {"vpsubsw",   w, SubSaturated,         one(Saturate, secondOperand)},
      {"vpaddusw",  w, AddUnsignedSaturated, one(Saturate, eitherOperand)},
      {"vpsubusw",  w, SubUnsignedSaturated, one(Saturate, secondOperand)},

      {"vpmullw",   w, MulLow,               one(Multiply, eitherOperand)},
      {"vpmulld",   d, MulLow,               one(WideMultiply, eitherOperand)},
      {"vpmulhw",   w, MulHigh,              one(Multiply, eitherOperand),
       unlessPortable(buildIntrinsic<id::x86_sse2_pmulh_w, id::x86_avx2_pmulh_w,
                                     id::x86_avx512_pmulh_w_512>)},
      {"vpmulhuw",  w, MulHighUnsigned,      one(Multiply, eitherOperand),
       unlessPortable(buildIntrinsic<id::x86_sse2_pmulhu_w, id::x86_avx2_pmulhu_w,
                                     id::x86_avx512_pmulhu_w_512>)},
      {"vpmulhrsw", w, MulHighRounded,       one(Multiply, eitherOperand),
       unlessPortable(buildIntrinsic<id::x86_ssse3_pmul_hr_sw_128, id::x86_avx2_pmul_hr_sw,
                                     id::x86_avx512_pmul_hr_sw_512>)},
      {"vpmuldq",   d, MulHigh,              highProduct},
      {"vpmuludq",  d, MulHighUnsigned,      highProduct},

      {"vpsllw",    w, ShiftLeft,            one(Shift, neitherOperand)},
      {"vpslld",    d, ShiftLeft,            one(Shift, neitherOperand)},
      {"vpsrlw",    w, ShiftRight,           one(Shift, neitherOperand)},
      {"vpsrld",    d, ShiftRight,           one(Shift, neitherOperand)},
      {"vpsraw",    w, ShiftRightSigned,     one(Shift, neitherOperand)},
      {"vpsrad",    d, ShiftRightSigned,     one(Shift, neitherOperand)},

      {"vpand",     w, And,                  one(Simple, eitherOperand)},
      {"vpand",     d, And,                  one(Simple, eitherOperand)},
      {"vpor",      w, Or,                   one(Simple, eitherOperand)},
      {"vpor",      d, Or,                   one(Simple, eitherOperand)},
      {"vpxor",     w, Xor,                  one(Simple, eitherOperand)},
      {"vpxor",     d, Xor,                  one(Simple, eitherOperand)},

      {"vpminsw",   w, Min,                  one(Compare, eitherOperand)},
      {"vpminsd",   d, Min,                  one(Compare, eitherOperand)},
      {"vpmaxsw",   w, Max,                  one(Compare, eitherOperand)},
      {"vpmaxsd",   d, Max,                  one(Compare, eitherOperand)},
      {"vpminuw",   w, MinUnsigned,          one(Compare, eitherOperand)},
      {"vpminud",   d, MinUnsigned,          one(Compare, eitherOperand)},
      {"vpmaxuw",   w, MaxUnsigned,          one(Compare, eitherOperand)},
      {"vpmaxud",   d, MaxUnsigned,          one(Compare, eitherOperand)},
      {"vpcmpgtw",  w, Greater,              one(Compare, secondOperand)},
      {"vpcmpgtd",  d, Greater,              one(Compare, secondOperand)},
      {"vpcmpeqw",  w, Equal,                one(Compare, eitherOperand)},
      {"vpcmpeqd",  d, Equal,                one(Compare, eitherOperand)},
  };
  // clang-format on
}

const InstructionRow &evenProducts(bool isSigned) {
  static const InstructionRow rows[] = {
      {"vpmuludq", {32}, std::nullopt, {{Multiply}, eitherOperand}, buildEvenProducts<false>},
      {"vpmuldq", {32}, std::nullopt, {{Multiply}, eitherOperand}, buildEvenProducts<true>},
  };
  return rows[isSigned];
}

const InstructionRow &pairProducts() {
  namespace id = llvm::Intrinsic;
  static const InstructionRow row{
      "vpmaddwd",
      {16},
      std::nullopt,
      {{Multiply}, eitherOperand},
      buildIntrinsic<id::x86_sse2_pmadd_wd, id::x86_avx2_pmadd_wd, id::x86_avx512_pmaddw_d_512>};
  return row;
}

PackingRows packingRows() {
  namespace id = llvm::Intrinsic;
  static const InstructionRow narrow{
      "vpackuswb",
      {16},
      std::nullopt,
      {{Shuffle}, secondOperand},
      buildIntrinsic<id::x86_sse2_packuswb_128, id::x86_avx2_packuswb,
                     id::x86_avx512_packuswb_512>};
  static const InstructionRow bytePairs{
      "vpmaddubsw",
      {16},
      std::nullopt,
      {{Multiply}, secondOperand},
      buildIntrinsic<id::x86_ssse3_pmadd_ub_sw_128, id::x86_avx2_pmadd_ub_sw,
                     id::x86_avx512_pmaddubs_w_512>};
  return {&narrow, &bytePairs, &pairProducts()};
}

const DoubleRows &doubleRows(WordType word) {
  static const DoubleRows of16 = makeDoubleRows({16}, {"vpaddd", "vpsubd", "vpslld", "vpsrld"}),
                          of32 = makeDoubleRows({32}, {"vpaddq", "vpsubq", "vpsllq", "vpsrlq"});
  return word.bits == 16 ? of16 : of32;
}

} // namespace bfly::x86
