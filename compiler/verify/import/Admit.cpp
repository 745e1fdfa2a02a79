// The lists of what is admitted on a function, an argument, a table and an instruction.

#include "verify/import/Admit.h"

#include "verify/import/AdmitModule.h"
#include "verify/import/Isas.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// In characters: about a line.
constexpr size_t maxQuotation = 100;

Error refuse(const Twine &what) { return createStringError(what + " is not supported"); }

/// Other features can change the processor's mode or the calling convention, or add calls.
bool isPlainFeature(StringRef feature) { return someIsaLists(&Isa::features, feature); }

/// Each is a hint, or holds for any kernel that returns and calls only word intrinsics and kernels.
bool isHarmless(Attribute attribute) {
  if (attribute.hasAttribute("target-features"))
    return all_of(split(attribute.getValueAsString(), ','), isPlainFeature);
  if (attribute.isStringAttribute())
    return is_contained<StringRef>({"target-cpu", "tune-cpu", "frame-pointer",
                                    "min-legal-vector-width", "prefer-vector-width", "no-builtins",
                                    "no-trapping-math", "stack-protector-buffer-size",
                                    "warn-stack-size", "branch-target-enforcement"},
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

/// Nothing that a kernel may call unwinds, and no pointer that it can pass is null.
bool isPlain(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  const bool isDefined = callee && !callee->isDeclaration();
  for (const AttributeSet &attributes : call.getAttributes())
    for (const Attribute attribute : attributes)
      if (!attribute.hasAttribute(Attribute::NoUnwind) &&
          (!isDefined || !attribute.hasAttribute(Attribute::NonNull)))
        return false;
  return !call.hasOperandBundles() &&
         call.getCallingConv() == (isDefined ? callee->getCallingConv() : unsigned{CallingConv::C});
}

} // namespace

Error admitFunction(const Function &function) {
  if (Error error = admitTarget(*function.getParent()))
    return error;
  // The linker may replace a weak or inline definition by another.
  if (!(function.hasExternalLinkage() || function.hasLocalLinkage()) || function.hasComdat() ||
      function.hasSection() || function.hasPartition())
    return refuse("a function that is not a plain internal or external definition");
  // Only calls in this module reach an internal function, and each must name the same convention.
  const bool isFast = function.hasLocalLinkage() && function.getCallingConv() == CallingConv::Fast;
  if ((function.getCallingConv() != CallingConv::C && !isFast) || function.getAddressSpace() != 0)
    return refuse("a calling convention other than C's");
  if (function.hasPrefixData() || function.hasPrologueData() || function.hasPersonalityFn() ||
      function.hasGC())
    return refuse("prefix data, prologue data, a personality or a collector");
  for (const Attribute attribute : function.getAttributes().getFnAttrs())
    if (!isHarmless(attribute))
      return refuse("the attribute " + attribute.getAsString());
  for (const Attribute attribute : function.getAttributes().getRetAttrs())
    if (!attribute.hasAttribute(Attribute::NoUndef))
      return refuse("the attribute " + attribute.getAsString());

  SmallVector<std::pair<unsigned, MDNode *>> attached;
  function.getAllMetadata(attached);
  const unsigned contract = function.getContext().getMDKindID("bfly.contract");
  const unsigned call = function.getContext().getMDKindID("bfly.call");
  if (count(make_first_range(attached), contract) > 1 ||
      count(make_first_range(attached), call) > 1)
    return refuse("a second contract");
  for (const unsigned kind : make_first_range(attached))
    if (kind != contract && kind != call && kind != LLVMContext::MD_dbg)
      return refuse("metadata other than the contract on a function");
  return Error::success();
}

Error admitKernel(const Function &kernel, const Contract &contract) {
  const Type *result = kernel.getReturnType();
  if (!(contract.inverts() ? result->isIntegerTy(32) : result->isVoidTy()))
    return createStringError("a kernel must return i32 if it inverts, and otherwise void");
  if (kernel.isVarArg() || kernel.arg_size() != contract.arrayCount())
    return createStringError("a kernel must take each output and each input");
  return admitFunction(kernel);
}

Expected<Region> admitArgument(const llvm::Argument &argument, const Contract &contract) {
  const unsigned position = argument.getArgNo();
  const bool isOutput = position < contract.outputs.size();
  const Argument &array =
      isOutput ? contract.outputs[position] : contract.inputs[position - contract.outputs.size()];
  Region region{isOutput ? Region::Output : Region::Input,
                argument.hasName() ? ("%" + argument.getName()).str()
                                   : ("argument " + Twine(argument.getArgNo())).str(),
                array.unit(), array.units(), array.unit().bytes()};
  region.writable = isOutput;
  if (argument.getType() != PointerType::get(argument.getContext(), 0))
    return createStringError(region.name + " is not a plain pointer");

  for (const Attribute attribute :
       argument.getParent()->getAttributes().getParamAttrs(argument.getArgNo())) {
    bool holds = true;
    switch (attribute.isStringAttribute() ? Attribute::None : attribute.getKindAsEnum()) {
#if LLVM_VERSION_MAJOR >= 21
    case Attribute::Captures:
#else
    case Attribute::NoCapture:
#endif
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
      holds = attribute.getValueAsInt() <= region.alignment;
      break;
    case Attribute::Dereferenceable:
      holds = attribute.getValueAsInt() <= region.bytes();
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
  if (const auto *call = dyn_cast<CallBase>(&instruction); call && !isPlain(*call))
    return refuse("a call with attributes, bundles or a calling convention");
  return Error::success();
}

std::string quote(const Instruction &instruction) {
  std::string text;
  raw_string_ostream(text) << instruction;
  const StringRef line = StringRef(text).trim().split('\n').first;
  return ("`" + line.take_front(maxQuotation) + (line.size() > maxQuotation ? "...`" : "`")).str();
}

} // namespace bfly::verify
