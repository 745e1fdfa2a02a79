// Builds the function that chooses, and for each kernel, the one that calls the chosen variant.

#include "output/llvm/Dispatch.h"

#include "output/llvm/Function.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using llvm::BasicBlock;
using llvm::Value;

namespace bfly {
llvm::Function *buildChooser(llvm::Module &module, const Build &build) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type *word = builder.getInt32Ty();
  const std::string &name = build.program->name;
  auto *choice = new llvm::GlobalVariable(module, word, false, llvm::GlobalValue::InternalLinkage,
                                          builder.getInt32(0), name + ".choice");
  choice->setAlignment(llvm::Align(4));
  auto *chooser = llvm::Function::Create(llvm::FunctionType::get(word, false),
                                         llvm::Function::InternalLinkage, name + ".choose", module);
  auto block = [&](const char *label) {
    return BasicBlock::Create(module.getContext(), label, chooser);
  };
  BasicBlock *entry = block("entry"), *known = block("known"), *unknown = block("unknown");

  builder.SetInsertPoint(entry);
  llvm::LoadInst *saved = builder.CreateAlignedLoad(word, choice, llvm::Align(4), "saved");
  saved->setAtomic(llvm::AtomicOrdering::Monotonic);
  builder.CreateCondBr(builder.CreateIsNull(saved), unknown, known);
  builder.SetInsertPoint(known);
  builder.CreateRet(saved);

  builder.SetInsertPoint(unknown);
  std::vector<const Target *> targets;
  targets.reserve(build.variants.size());
  for (const Variant &variant : build.variants)
    targets.push_back(variant.target);
  Value *chosen = build.platform().buildChoice(builder, targets);
  builder.CreateAlignedStore(chosen, choice, llvm::Align(4))
      ->setAtomic(llvm::AtomicOrdering::Monotonic);
  builder.CreateRet(chosen);
  return chooser;
}

llvm::Function *buildDispatcher(const Plan &plan, llvm::Function &chooser,
                                llvm::ArrayRef<llvm::Function *> variants) {
  const Kernel &kernel = *plan.kernel;
  llvm::Function *dispatcher =
      createFunction(*chooser.getParent(), kernel.symbol, plan.buffers, kernel.returnsFlag());
  llvm::SmallVector<Value *, 4> arguments;
  llvm::append_range(arguments, llvm::make_pointer_range(dispatcher->args()));

  llvm::IRBuilder<> builder(chooser.getContext());
  std::vector<BasicBlock *> blocks;
  for (llvm::Function *variant : variants) {
    blocks.push_back(BasicBlock::Create(chooser.getContext(), variant->getName().rsplit('.').second,
                                        dispatcher));
    builder.SetInsertPoint(blocks.back());
    llvm::CallInst *call = builder.CreateCall(variant, arguments);
    call->setTailCall();
    if (kernel.returnsFlag())
      builder.CreateRet(call);
    else
      builder.CreateRetVoid();
  }

  builder.SetInsertPoint(&dispatcher->getEntryBlock());
  auto *branch = builder.CreateSwitch(builder.CreateCall(&chooser, {}, "choice"), blocks.back());
  for (size_t number = 1; number < blocks.size(); ++number)
    branch->addCase(builder.getInt32(number), blocks[number - 1]);
  return dispatcher;
}

} // namespace bfly
