// Builds the function that tests every lane against a range, and aborts with a message.

#include "output/llvm/BoundChecks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace bfly {
namespace {

/// void check(vector words, word least, word span, const char *message)
llvm::Function *checkerFor(llvm::Module &module, llvm::FixedVectorType *type) {
  std::string name = "bfly.check." + std::to_string(type->getNumElements());
  if (llvm::Function *existing = module.getFunction(name))
    return existing;
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type *word = type->getElementType(), *none = builder.getVoidTy();
  auto *checker = llvm::Function::Create(
      llvm::FunctionType::get(none, {type, word, word, builder.getPtrTy()}, false),
      llvm::Function::InternalLinkage, name, module);
  checker->addFnAttr(llvm::Attribute::NoInline);
  auto block = [&](const char *label) {
    return llvm::BasicBlock::Create(module.getContext(), label, checker);
  };

  builder.SetInsertPoint(block("entry"));
  llvm::BasicBlock *outside = block("outside"), *inside = block("inside");
  // Measured from the least value, signed and unsigned ranges are checked alike.
  llvm::Value *offsets = builder.CreateSub(
      checker->getArg(0), builder.CreateVectorSplat(type->getNumElements(), checker->getArg(1)));
  builder.CreateCondBr(
      builder.CreateICmpUGT(builder.CreateIntMaxReduce(offsets), checker->getArg(2)), outside,
      inside);

  builder.SetInsertPoint(outside);
  auto *printer = llvm::FunctionType::get(builder.getInt32Ty(),
                                          {builder.getInt32Ty(), builder.getPtrTy()}, true);
  builder.CreateCall(module.getOrInsertFunction("dprintf", printer),
                     {builder.getInt32(2), checker->getArg(3)});
  builder.CreateCall(module.getOrInsertFunction("abort", none));
  builder.CreateUnreachable();

  builder.SetInsertPoint(inside);
  builder.CreateRetVoid();
  return checker;
}

} // namespace

llvm::Value *buildBoundCheck(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned lanes,
                             Interval bound, const std::string &what) {
  llvm::Function &kernel = *builder.GetInsertBlock()->getParent();
  llvm::Module &module = *kernel.getParent();
  auto *type = llvm::cast<llvm::FixedVectorType>(vector->getType());
  llvm::SmallVector<int, 16> used;
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane)
    used.push_back(static_cast<int>(lane % lanes));

  std::string message = kernel.getName().str() + ": " + what + " is outside " + toString(bound);
  llvm::GlobalVariable *text = module.getNamedGlobal(message);
  if (!text)
    text = builder.CreateGlobalString(message + "\n", message);
  auto *word = llvm::cast<llvm::IntegerType>(type->getElementType());
  auto constant = [&](uint64_t value) {
    return llvm::ConstantInt::get(word, value & word->getBitMask());
  };
  uint64_t span = std::min<uint64_t>(bound.hi - bound.lo, word->getBitMask());
  return builder.CreateCall(checkerFor(module, type), {builder.CreateShuffleVector(vector, used),
                                                       constant(bound.lo), constant(span), text});
}

} // namespace bfly
