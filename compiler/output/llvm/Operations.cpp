// Spells each word operation in LLVM's own instructions, for rows that bring no builder.

#include "output/llvm/Operations.h"

#include "llvm/IR/IRBuilder.h"

using llvm::Value;
namespace id = llvm::Intrinsic;

namespace bfly {
namespace {

Value *buildHighProduct(llvm::IRBuilderBase &builder, WordOp op, Value *a, Value *b) {
  auto *type = llvm::cast<llvm::FixedVectorType>(a->getType());
  const unsigned bits = type->getScalarSizeInBits();
  llvm::Type *wide = llvm::VectorType::getExtendedElementVectorType(type);
  Value *x = builder.CreateIntCast(a, wide, op != WordOp::MulHighUnsigned);
  Value *y = builder.CreateIntCast(b, wide, op != WordOp::MulHighUnsigned);
  Value *product = builder.CreateMul(x, y);
  if (op != WordOp::MulHighRounded)
    return builder.CreateTrunc(builder.CreateLShr(product, bits), type);
  product = builder.CreateAdd(product, llvm::ConstantInt::get(wide, uint64_t{1} << (bits - 2)));
  return builder.CreateTrunc(builder.CreateLShr(product, bits - 1), type);
}

// Right reductions wrap on purpose, so nothing here is marked nsw or nuw.
Value *buildWordOp(llvm::IRBuilderBase &builder, WordOp op, llvm::ArrayRef<Value *> operands,
                   unsigned distance) {
  Value *a = operands.front(), *b = operands.back();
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
    return buildHighProduct(builder, op, a, b);
  case WordOp::MulDoubled:
  case WordOp::MulDoubledRounded:
  case WordOp::ShiftRightRounded:
    llvm_unreachable("plain IR has no good spelling of these, so their rows bring a builder");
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

Value *buildPattern(llvm::IRBuilderBase &builder, const Pattern &pattern,
                    llvm::ArrayRef<Value *> operands, unsigned distance) {
  if (!pattern.op)
    return operands[pattern.operand];
  llvm::SmallVector<Value *, 2> children;
  for (const Pattern &child : pattern.children)
    children.push_back(buildPattern(builder, child, operands, distance));
  return buildWordOp(builder, *pattern.op, children, distance);
}

} // namespace

Value *buildOperation(llvm::IRBuilderBase &builder, const InstructionRow &row,
                      llvm::ArrayRef<Value *> operands, unsigned distance) {
  llvm::SmallVector<Value *, maxOperands> all(operands);
  if (row.pattern && row.pattern->shifts())
    all.push_back(llvm::ConstantInt::get(operands[0]->getType(), distance));
  return row.build ? row.build(builder, all)
                   : buildPattern(builder, *row.pattern, operands, distance);
}

} // namespace bfly
