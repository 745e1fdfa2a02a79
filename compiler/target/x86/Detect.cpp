// Asks the processor for its features by CPUID, and the system for the registers it saves by
// XGETBV.

#include "target/x86/Detect.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using llvm::BasicBlock;
using llvm::Value;

namespace bfly::x86 {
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
Value *ask(llvm::IRBuilderBase &builder, llvm::StringRef instruction, llvm::StringRef constraints,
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

Value *buildChoice(llvm::IRBuilderBase &builder, llvm::ArrayRef<const Target *> targets) {
  BasicBlock *start = builder.GetInsertBlock();
  BasicBlock *extended = BasicBlock::Create(builder.getContext(), "extended", start->getParent());
  BasicBlock *decided = BasicBlock::Create(builder.getContext(), "decided", start->getParent());
  auto cpuid = [&](uint32_t leaf, unsigned wanted) {
    return ask(builder, "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}", {leaf, 0}, wanted);
  };
  auto hasAll = [&](Value *bits, uint32_t wanted) {
    return builder.CreateICmpEQ(builder.CreateAnd(bits, wanted), builder.getInt32(wanted));
  };

  Value *hasLeaf = builder.CreateICmpUGE(cpuid(0, 0), builder.getInt32(featureLeaf));
  builder.CreateCondBr(builder.CreateAnd(hasLeaf, hasAll(cpuid(1, 2), osxsaveAndAvx)), extended,
                       decided);

  builder.SetInsertPoint(extended);
  Value *state = ask(builder, "xgetbv", "={ax},={dx},{cx}", {0}, 0);
  Value *features = cpuid(featureLeaf, 1);
  Value *const last = builder.getInt32(targets.size());
  Value *best = last;
  for (size_t number = targets.size() - 1; number > 0; --number) {
    const Requirement needs = requirementOf(*targets[number - 1]);
    Value *saves = hasAll(state, needs.state);
    best = builder.CreateSelect(builder.CreateAnd(saves, hasAll(features, needs.features)),
                                builder.getInt32(number), best);
  }
  builder.CreateBr(decided);

  builder.SetInsertPoint(decided);
  llvm::PHINode *chosen = builder.CreatePHI(builder.getInt32Ty(), 2, "chosen");
  chosen->addIncoming(last, start);
  chosen->addIncoming(best, extended);
  return chosen;
}

} // namespace bfly::x86
