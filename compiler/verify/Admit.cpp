#include "verify/Admit.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace bfly::verify {
namespace {

Error refuse(const Twine &what) { return createStringError(what + " is not supported"); }

/// Each is a hint, or holds for any kernel that returns and calls only word intrinsics.
bool isHarmless(Attribute attribute) {
  if (attribute.isStringAttribute())
    return is_contained<StringRef>({"target-features", "target-cpu", "tune-cpu", "frame-pointer",
                                    "min-legal-vector-width", "prefer-vector-width", "no-builtins",
                                    "no-trapping-math", "stack-protector-buffer-size"},
                                   attribute.getKindAsString()) ||
           (attribute.getKindAsString() == "probe-stack" &&
            attribute.getValueAsString() == "inline-asm");
  // Reading a constant or using the stack does not count as a memory effect.
  if (attribute.hasAttribute(Attribute::Memory))
    return attribute.getMemoryEffects().getModRef(IRMemLocation::ArgMem) == ModRefInfo::ModRef;
  return is_contained({Attribute::NoUnwind, Attribute::NoFree, Attribute::NoSync,
                       Attribute::NoRecurse, Attribute::NoCallback, Attribute::WillReturn,
                       Attribute::MustProgress, Attribute::UWTable, Attribute::NoInline,
                       Attribute::NoRedZone, Attribute::OptimizeForSize, Attribute::MinSize,
                       Attribute::OptimizeNone, Attribute::StackAlignment},
                      attribute.getKindAsEnum());
}

Error admitTarget(const Module &module) {
  const StringRef triple = module.getTargetTriple();
  if (!triple.empty() && !triple.starts_with("x86_64-"))
    return refuse("the target " + triple);
  const DataLayout &layout = module.getDataLayout();
  if (!layout.isLittleEndian() || layout.getPointerSizeInBits() != 64 ||
      layout.getIndexSizeInBits(0) != 64)
    return refuse("a data layout that is not little-endian with 64-bit pointers");
  return Error::success();
}

} // namespace

Error admitKernel(const Function &kernel, size_t inputs) {
  if (Error error = admitTarget(*kernel.getParent()))
    return error;
  if (!kernel.getReturnType()->isVoidTy() || kernel.isVarArg() || kernel.arg_size() != inputs + 1)
    return createStringError("a kernel must return void, and take its output and each input");
  // The linker may replace a weak or inline definition by another.
  if (!kernel.hasExternalLinkage() || kernel.hasComdat() || kernel.hasSection())
    return refuse("a kernel that is not a plain external definition");
  if (kernel.getCallingConv() != CallingConv::C || kernel.getAddressSpace() != 0)
    return refuse("a calling convention other than C's");
  if (kernel.hasPrefixData() || kernel.hasPrologueData() || kernel.hasPersonalityFn() ||
      kernel.hasGC())
    return refuse("prefix data, prologue data, a personality or a collector");
  for (const Attribute attribute : kernel.getAttributes().getFnAttrs())
    if (!isHarmless(attribute))
      return refuse("the attribute " + attribute.getAsString());

  SmallVector<std::pair<unsigned, MDNode *>> attached;
  kernel.getAllMetadata(attached);
  const unsigned contract = kernel.getContext().getMDKindID("bfly.contract");
  if (count(make_first_range(attached), contract) != 1)
    return refuse("a second contract");
  for (const unsigned kind : make_first_range(attached))
    if (kind != contract && kind != LLVMContext::MD_dbg)
      return refuse("metadata other than the contract on a kernel");
  return Error::success();
}

Expected<Region> admitArgument(const llvm::Argument &argument, unsigned n) {
  const bool isOutput = argument.getArgNo() == 0;
  Region region{isOutput ? Region::Output : Region::Input,
                argument.hasName() ? ("%" + argument.getName()).str()
                                   : ("argument " + Twine(argument.getArgNo())).str(),
                n};
  region.writable = isOutput;
  if (argument.getType() != PointerType::get(argument.getContext(), 0))
    return createStringError(region.name + " is not a plain pointer");

  for (const Attribute attribute :
       argument.getParent()->getAttributes().getParamAttrs(argument.getArgNo())) {
    bool holds = true;
    switch (attribute.isStringAttribute() ? Attribute::None : attribute.getKindAsEnum()) {
    case Attribute::NoCapture:
    case Attribute::NoFree:
    case Attribute::NonNull:
    case Attribute::NoUndef:
      break;
    case Attribute::ReadNone:
      region.readable = region.writable = false;
      break;
    case Attribute::ReadOnly:
      region.writable = false;
      break;
    case Attribute::WriteOnly:
      region.readable = false;
      break;
    case Attribute::Alignment:
      holds = attribute.getValueAsInt() <= sizeof(Word);
      break;
    case Attribute::Dereferenceable:
      holds = attribute.getValueAsInt() <= n * sizeof(Word);
      break;
    default:
      holds = false;
    }
    if (!holds)
      return createStringError("the contract does not promise " + attribute.getAsString() +
                               " for " + region.name);
  }
  return region;
}

Error admitTable(const GlobalVariable &table) {
  // No other module can name a local global, so `externally_initialized` has nobody to act on it.
  if (!table.isConstant() || !table.hasLocalLinkage() || !table.hasInitializer() ||
      table.isThreadLocal() || table.hasSection() || table.hasComdat() || table.hasMetadata() ||
      table.hasAttributes() || table.getAddressSpace() != 0)
    return createStringError("@" + table.getName() + " is not a plain internal constant");
  return Error::success();
}

Error admitInstruction(const Instruction &instruction) {
  SmallVector<std::pair<unsigned, MDNode *>> attached;
  instruction.getAllMetadataOtherThanDebugLoc(attached);
  // A loop's metadata promises something only about accesses with metadata of their own.
  for (const unsigned kind : make_first_range(attached))
    if (kind != LLVMContext::MD_loop)
      return refuse("metadata on an instruction");
  if (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any())
    return refuse("a fast-math flag");
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    if (!call->getAttributes().isEmpty() || call->hasOperandBundles() ||
        call->getCallingConv() != CallingConv::C)
      return refuse("a call with attributes, bundles or a calling convention");
  return Error::success();
}

} // namespace bfly::verify
