#include "emit/Operations.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"

using llvm::Value;
namespace id = llvm::Intrinsic;

namespace bfly {
namespace {

/// LLVM does not always find these instructions in widened arithmetic.
struct HighProduct {
  WordOp op;
  /// For 8, 16 and 32 lanes of 16 bits.
  id::ID byWidth[3];
};
constexpr HighProduct highProducts[] = {
    {WordOp::MulHigh, {id::x86_sse2_pmulh_w, id::x86_avx2_pmulh_w, id::x86_avx512_pmulh_w_512}},
    {WordOp::MulHighUnsigned,
     {id::x86_sse2_pmulhu_w, id::x86_avx2_pmulhu_w, id::x86_avx512_pmulhu_w_512}},
    {WordOp::MulHighRounded,
     {id::x86_ssse3_pmul_hr_sw_128, id::x86_avx2_pmul_hr_sw, id::x86_avx512_pmul_hr_sw_512}},
};

Value *buildHighProduct(llvm::IRBuilderBase &builder, WordOp op, Value *a, Value *b,
                        const Target &target) {
  auto *type = llvm::cast<llvm::FixedVectorType>(a->getType());
  const unsigned bits = type->getScalarSizeInBits();
  for (const HighProduct &row : highProducts)
    if (row.op == op && target.native && bits == 16)
      return builder.CreateIntrinsic(type, row.byWidth[llvm::Log2_32(type->getNumElements() / 8)],
                                     {a, b});

  llvm::Type *wide = llvm::VectorType::getExtendedElementVectorType(type);
  Value *x = builder.CreateIntCast(a, wide, op != WordOp::MulHighUnsigned);
  Value *y = builder.CreateIntCast(b, wide, op != WordOp::MulHighUnsigned);
  Value *product = builder.CreateMul(x, y);
  if (op != WordOp::MulHighRounded)
    return builder.CreateTrunc(builder.CreateLShr(product, bits), type);
  product = builder.CreateAdd(product, llvm::ConstantInt::get(wide, uint64_t{1} << (bits - 2)));
  return builder.CreateTrunc(builder.CreateLShr(product, bits - 1), type);
}

} // namespace

// Right reductions wrap on purpose, so nothing here is marked nsw or nuw.
Value *buildOperation(llvm::IRBuilderBase &builder, WordOp op, Value *a, Value *b,
                      unsigned distance, const Target &target) {
  switch (op) {
  case WordOp::Add:
    return builder.CreateAdd(a, b);
  case WordOp::Sub:
    return builder.CreateSub(a, b);
  case WordOp::AddSaturated:
    return builder.CreateBinaryIntrinsic(id::sadd_sat, a, b);
  case WordOp::SubSaturated:
    return builder.CreateBinaryIntrinsic(id::ssub_sat, a, b);
  case WordOp::AddUnsignedSaturated:
    return builder.CreateBinaryIntrinsic(id::uadd_sat, a, b);
  case WordOp::SubUnsignedSaturated:
    return builder.CreateBinaryIntrinsic(id::usub_sat, a, b);
  case WordOp::MulLow:
    return builder.CreateMul(a, b);
  case WordOp::MulHigh:
  case WordOp::MulHighUnsigned:
  case WordOp::MulHighRounded:
    return buildHighProduct(builder, op, a, b, target);
  case WordOp::ShiftLeft:
    return builder.CreateShl(a, distance);
  case WordOp::ShiftRight:
    return builder.CreateLShr(a, distance);
  case WordOp::ShiftRightSigned:
    return builder.CreateAShr(a, distance);
  case WordOp::And:
    return builder.CreateAnd(a, b);
  case WordOp::Or:
    return builder.CreateOr(a, b);
  case WordOp::Xor:
    return builder.CreateXor(a, b);
  case WordOp::Min:
    return builder.CreateBinaryIntrinsic(id::smin, a, b);
  case WordOp::Max:
    return builder.CreateBinaryIntrinsic(id::smax, a, b);
  case WordOp::MinUnsigned:
    return builder.CreateBinaryIntrinsic(id::umin, a, b);
  case WordOp::MaxUnsigned:
    return builder.CreateBinaryIntrinsic(id::umax, a, b);
  case WordOp::Greater:
    return builder.CreateSExt(builder.CreateICmpSGT(a, b), a->getType());
  case WordOp::Equal:
    return builder.CreateSExt(builder.CreateICmpEQ(a, b), a->getType());
  }
  llvm_unreachable("every operation has a case");
}

Value *buildEvenProducts(llvm::IRBuilderBase &builder, bool isSigned, Value *a, Value *b) {
  auto *type = llvm::cast<llvm::FixedVectorType>(a->getType());
  auto *pairs = llvm::FixedVectorType::get(builder.getInt64Ty(), type->getNumElements() / 2);
  auto evenLanes = [&](Value *words) {
    Value *both = builder.CreateBitCast(words, pairs);
    return isSigned ? builder.CreateAShr(builder.CreateShl(both, 32), 32)
                    : builder.CreateAnd(both, UINT32_MAX);
  };
  Value *x = evenLanes(a), *y = evenLanes(b);
  return builder.CreateBitCast(builder.CreateMul(x, y), type);
}

} // namespace bfly
