#include "emit/Dispatch.h"

#include "emit/Function.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using llvm::BasicBlock;
using llvm::Value;

namespace bfly {
namespace {

/// In ECX of CPUID's leaf 1: the system has enabled XGETBV, and the processor has AVX.
constexpr uint32_t osxsaveAndAvx = 3U << 27;
constexpr uint32_t featureLeaf = 7;

struct Requirement {
  llvm::StringLiteral feature;
  /// In EBX of CPUID's leaf 7.
  uint32_t features;
  /// In XCR0: the registers that the system must save when it switches threads.
  uint32_t state;
};
constexpr Requirement requirements[] = {
    {"+avx2", 1U << 5, 0x06},
    {"+avx512f", 1U << 16, 0xe6},
    {"+avx512bw", 1U << 30, 0xe6},
    {"+avx512vl", 1U << 31, 0xe6},
};

Requirement requirementOf(const Target &target) {
  Requirement all{"", 0, 0};
  for (const Requirement &row : requirements)
    if (llvm::is_contained(llvm::split(target.features, ','), row.feature)) {
      all.features |= row.features;
      all.state |= row.state;
    }
  return all;
}

/// Runs an instruction that takes 32-bit registers, and returns one of those that it sets.
Value *ask(llvm::IRBuilder<> &builder, llvm::StringRef instruction, llvm::StringRef constraints,
           llvm::ArrayRef<uint32_t> inputs, unsigned wanted) {
  llvm::Type *word = builder.getInt32Ty();
  auto *outputs = llvm::StructType::get(builder.getContext(),
                                        std::vector<llvm::Type *>(constraints.count('='), word));
  auto *type =
      llvm::FunctionType::get(outputs, std::vector<llvm::Type *>(inputs.size(), word), false);
  llvm::SmallVector<Value *, 2> arguments;
  for (uint32_t input : inputs)
    arguments.push_back(builder.getInt32(input));
  // Without side effects it could be moved ahead of the test that makes it safe.
  auto *code = llvm::InlineAsm::get(type, instruction, constraints, /*hasSideEffects=*/true);
  return builder.CreateExtractValue(builder.CreateCall(code, arguments), wanted);
}

} // namespace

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
  BasicBlock *entry = block("entry"), *known = block("known"), *unknown = block("unknown"),
             *extended = block("extended"), *decided = block("decided");
  auto cpuid = [&](uint32_t leaf, unsigned wanted) {
    return ask(builder, "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}", {leaf, 0}, wanted);
  };
  auto hasAll = [&](Value *bits, uint32_t wanted) {
    return builder.CreateICmpEQ(builder.CreateAnd(bits, wanted), builder.getInt32(wanted));
  };

  builder.SetInsertPoint(entry);
  llvm::LoadInst *saved = builder.CreateAlignedLoad(word, choice, llvm::Align(4), "saved");
  saved->setAtomic(llvm::AtomicOrdering::Monotonic);
  builder.CreateCondBr(builder.CreateIsNull(saved), unknown, known);
  builder.SetInsertPoint(known);
  builder.CreateRet(saved);

  builder.SetInsertPoint(unknown);
  Value *hasLeaf = builder.CreateICmpUGE(cpuid(0, 0), builder.getInt32(featureLeaf));
  builder.CreateCondBr(builder.CreateAnd(hasLeaf, hasAll(cpuid(1, 2), osxsaveAndAvx)), extended,
                       decided);

  builder.SetInsertPoint(extended);
  Value *state = ask(builder, "xgetbv", "={ax},={dx},{cx}", {0}, 0);
  Value *features = cpuid(featureLeaf, 1);
  Value *const last = builder.getInt32(build.variants.size());
  Value *best = last;
  for (size_t number = build.variants.size() - 1; number > 0; --number) {
    const Requirement needs = requirementOf(*build.variants[number - 1].target);
    Value *saves = hasAll(state, needs.state);
    best = builder.CreateSelect(builder.CreateAnd(saves, hasAll(features, needs.features)),
                                builder.getInt32(number), best);
  }
  builder.CreateBr(decided);

  builder.SetInsertPoint(decided);
  llvm::PHINode *chosen = builder.CreatePHI(word, 2, "chosen");
  chosen->addIncoming(last, unknown);
  chosen->addIncoming(best, extended);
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
