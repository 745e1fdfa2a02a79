// Checks that a dispatcher only chooses and calls, and that its chooser touches no argument.

#include "verify/import/Dispatch.h"

#include "verify/import/Admit.h"
#include "verify/import/Isas.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bfly::verify {
namespace {

const MDNode *contractOf(const Function *function) {
  return function && !function->isDeclaration() ? function->getMetadata("bfly.contract") : nullptr;
}

/// The call that an instruction is, if it is one of a kernel with the caller's contract.
const CallInst *asVariant(const Instruction *instruction) {
  const auto *call = dyn_cast_or_null<CallInst>(instruction);
  const MDNode *contract = call ? contractOf(call->getCalledFunction()) : nullptr;
  return contract && contract == contractOf(call->getFunction()) ? call : nullptr;
}

bool isWipe(const Instruction &instruction) { return someIsaSays(&Isa::wipes, instruction); }

bool isDefinedInteger(const Value *value) {
  return isa<ConstantInt>(value) || (isa<Instruction>(value) && value->getType()->isIntegerTy());
}

/// Whether an access is atomic, and of the whole of an internal integer that starts out defined.
bool accessesChoice(const Instruction &access, const Type *type, Align alignment) {
  const auto *global = dyn_cast<GlobalVariable>(getLoadStorePointerOperand(&access));
  return access.isAtomic() && global && global->hasLocalLinkage() && !global->isConstant() &&
         !global->isThreadLocal() && isa<ConstantInt>(global->getInitializer()) &&
         global->getValueType() == type && type->isIntegerTy(32) && alignment == 4 &&
         global->getAlign().value_or(alignment) >= alignment;
}

/// Whether it is a step of a choice: it has no undefined behaviour, and touches no argument.
bool chooses(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return accessesChoice(*load, load->getType(), load->getAlign());
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isDefinedInteger(store->getValueOperand()) &&
           accessesChoice(*store, store->getValueOperand()->getType(), store->getAlign());
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    const Function *callee = call->getCalledFunction();
    return (someIsaSays(&Isa::asksTheCpu, *call) && all_of(call->args(), isDefinedInteger)) ||
           (callee && !callee->isDeclaration() && !contractOf(callee) &&
            contractOf(call->getFunction()));
  }
  if (isa<ExtractValueInst>(instruction))
    return isa<CallInst>(instruction.getOperand(0));
  if (instruction.isShift()) {
    const auto *count = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (!count || count->getValue().uge(count->getBitWidth()))
      return false;
  }
  return isa<BinaryOperator, ICmpInst, SelectInst, PHINode, ZExtInst, SExtInst, TruncInst,
             BranchInst, SwitchInst, ReturnInst>(instruction) &&
         !instruction.isIntDivRem() && !instruction.hasPoisonGeneratingFlags() &&
         all_of(instruction.operand_values(), [](const Value *operand) {
           return isDefinedInteger(operand) || isa<BasicBlock>(operand);
         });
}

/// Whether it is the call of a kernel on the same arguments, or the return of that call's result.
/// A wipe may stand between the two.
bool handsOver(const Instruction &instruction) {
  const Instruction *first =
      isa<ReturnInst>(instruction) ? instruction.getPrevNode() : &instruction;
  const CallInst *call = asVariant(first && isWipe(*first) ? first->getPrevNode() : first);
  if (!call)
    return false;
  const Instruction *next = call->getNextNode();
  const auto *exit = dyn_cast<ReturnInst>(isWipe(*next) ? next->getNextNode() : next);
  return exit && (!exit->getReturnValue() || exit->getReturnValue() == call) &&
         equal(call->args(), make_pointer_range(call->getFunction()->args()));
}

Error admitBody(const Function &function, function_ref<bool(const Instruction &)> isAllowed) {
  // Neither holds for code that uses a global.
  if (function.hasFnAttribute(Attribute::Memory) || function.hasFnAttribute(Attribute::NoSync))
    return createStringError("a choice of kernel may not promise memory(...) or nosync");
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  if (!backEdges.empty())
    return createStringError("a choice of kernel may not loop");
  for (const Instruction &instruction : instructions(function)) {
    if (Error error = admitInstruction(instruction))
      return error;
    if (!isAllowed(instruction))
      return createStringError("refused " + quote(instruction) +
                               ": it is no part of a choice of kernel");
  }
  return Error::success();
}

} // namespace

Error admitChooser(const Function &function) {
  if (!function.hasLocalLinkage() || !function.arg_empty() || function.isVarArg() ||
      !function.getReturnType()->isIntegerTy())
    return createStringError("it is not an internal function from nothing to an integer");
  if (Error error = admitFunction(function))
    return error;
  return admitBody(function, chooses);
}

Expected<const Function *> importAdapter(const Function &adapter, const Kernel &kernel) {
  const ArrayRef<Parameter> parameters = kernel.signature.parameters;
  if (Error error = admitFunction(adapter))
    return error;
  if (adapter.hasLocalLinkage() || adapter.isVarArg() || adapter.arg_size() != parameters.size())
    return createStringError("a kernel with a call must be exported, and take what the call lists");
  std::vector<const llvm::Value *> arrays(kernel.contract.arrayCount());
  for (const auto &[parameter, argument] : zip_equal(parameters, adapter.args())) {
    const Type *type = argument.getType();
    if (adapter.getAttributes().hasParamAttrs(argument.getArgNo()) ||
        !(parameter.kind == Parameter::Integer ? type->isIntegerTy(64)
                                               : type == PointerType::get(adapter.getContext(), 0)))
      return createStringError("a kernel with a call takes only plain pointers and i64");
    if (parameter.kind == Parameter::Output || parameter.kind == Parameter::InPlace)
      arrays[parameter.output] = &argument;
    if (parameter.kind == Parameter::Input || parameter.kind == Parameter::InPlace)
      arrays[kernel.contract.outputs.size() + parameter.input] = &argument;
  }

  const CallInst *call = asVariant(&adapter.getEntryBlock().front());
  const auto *exit = call ? dyn_cast<ReturnInst>(call->getNextNode()) : nullptr;
  if (!exit || exit->getReturnValue() != (kernel.contract.inverts() ? call : nullptr) ||
      !equal(call->args(), arrays))
    return createStringError(
        "a kernel with a call may only pass its arrays to a plain one with its contract");
  if (Error error = admitBody(
          adapter, [&](const Instruction &each) { return &each == call || &each == exit; }))
    return error;
  return call->getCalledFunction();
}

bool isDispatcher(const Function &kernel) {
  return any_of(instructions(kernel), [](const Instruction &call) { return asVariant(&call); });
}

bool onlyWipes(const Function &kernel) { return all_of(instructions(kernel), handsOver); }

Expected<std::vector<const Function *>> importDispatcher(const Function &kernel,
                                                         const Contract &contract) {
  if (Error error = admitKernel(kernel, contract))
    return error;
  for (const llvm::Argument &argument : kernel.args()) {
    Expected<Region> region = admitArgument(argument, contract);
    if (!region)
      return region.takeError();
    if (!region->readable || region->writable != (region->kind == Region::Output))
      return createStringError(region->name + " does not allow all that a kernel may do");
  }
  if (Error error = admitBody(kernel, [](const Instruction &instruction) {
        return handsOver(instruction) || (!isa<ReturnInst>(instruction) && chooses(instruction));
      }))
    return error;

  std::vector<const Function *> variants;
  for (const Instruction &instruction : instructions(kernel))
    if (const CallInst *call = asVariant(&instruction))
      variants.push_back(call->getCalledFunction());
  return variants;
}

} // namespace bfly::verify
