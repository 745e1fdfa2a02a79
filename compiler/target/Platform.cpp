// What a platform does unless it says otherwise.

#include "target/Platform.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace bfly {

/// LLVM's only free fence is for floats. With a mask, the vector is shuffled first.
static llvm::Value *fenceAsFloats(llvm::IRBuilderBase &builder, llvm::Value *vector,
                                  llvm::ArrayRef<int> mask) {
  llvm::Type *type = vector->getType();
  // Code that mentions a float would need a symbol of Microsoft's library.
  if (llvm::Triple(builder.GetInsertBlock()->getModule()->getTargetTriple())
          .isWindowsMSVCEnvironment())
    return mask.empty() ? vector : builder.CreateShuffleVector(vector, mask);
  auto *floats =
      llvm::FixedVectorType::get(builder.getFloatTy(), type->getPrimitiveSizeInBits() / 32);
  vector = builder.CreateBitCast(vector, floats);
  if (!mask.empty())
    vector = builder.CreateShuffleVector(vector, mask);
  return builder.CreateBitCast(builder.CreateArithmeticFence(vector, floats), type);
}

llvm::Value *Platform::fence(llvm::IRBuilderBase &builder, llvm::Value *vector) const {
  return fenceAsFloats(builder, vector, {});
}

/// The instructions that shuffle in the load unit are for floats.
llvm::Value *Platform::pickAsLoaded(llvm::IRBuilderBase &builder, llvm::Value *vector,
                                    llvm::ArrayRef<int> mask) const {
  return fenceAsFloats(builder, vector, mask);
}

llvm::Value *Platform::buildChoice(llvm::IRBuilderBase &builder,
                                   llvm::ArrayRef<const Target *> targets) const {
  return builder.getInt32(targets.size());
}

bool isUnixWithElf(const llvm::Triple &triple) {
  return triple.isOSBinFormatELF() &&
         (triple.isOSLinux() || triple.isOSFreeBSD() || triple.isOSNetBSD() ||
          triple.isOSOpenBSD() || triple.isOSDragonFly());
}

} // namespace bfly
