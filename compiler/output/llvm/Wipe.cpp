// Wraps each kernel in a function that calls it and then wipes, and limits the frames to what is
// wiped.

#include "output/llvm/Wipe.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace bfly {
namespace {

/// Another compiler may give the IR larger frames than the wipe clears. It then warns.
void limitFrames(llvm::Function &function, const MachineCode &measured) {
  function.addFnAttr("warn-stack-size",
                     std::to_string(measured.frames.at(function.getName().str())));
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (llvm::Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
        limitFrames(*callee, measured);
}

} // namespace

void addWipe(llvm::Function &kernel, const Platform &platform, const MachineCode &measured) {
  limitFrames(kernel, measured);
  auto *body = llvm::Function::Create(kernel.getFunctionType(), llvm::Function::InternalLinkage,
                                      kernel.getName() + ".body", kernel.getParent());
  body->setAttributes(kernel.getAttributes());
  body->addFnAttr(llvm::Attribute::NoInline);
  body->copyMetadata(&kernel, 0);
  body->splice(body->begin(), &kernel);
  llvm::SmallVector<llvm::Value *, 4> arguments;
  for (auto [outer, inner] : llvm::zip(kernel.args(), body->args())) {
    inner.setName(outer.getName());
    outer.replaceAllUsesWith(&inner);
    arguments.push_back(&outer);
  }

  kernel.removeFnAttr("warn-stack-size");
  kernel.removeFnAttr(llvm::Attribute::StackAlignment);
  kernel.addFnAttr(llvm::Attribute::NoRedZone);
  // The wipe moves the stack pointer, so a debugger needs another way to find the caller.
  kernel.addFnAttr("frame-pointer", "all");
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel.getContext(), "entry", &kernel));
  llvm::CallInst *call = builder.CreateCall(body, arguments);
  builder.CreateCall(platform.wipeAssembly(kernel),
                     builder.getInt64(measured.stackUse.at(kernel.getName().str())));
  if (call->getType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(call);
}

} // namespace bfly
