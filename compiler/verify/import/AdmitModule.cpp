// The lists of what is admitted in a module: metadata, globals, definitions and its target.

#include "verify/import/AdmitModule.h"

#include "verify/import/Dispatch.h"
#include "verify/import/Isas.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The terms of a data layout that all the instruction sets share: little-endian, with 64-bit
/// pointers, and integers that are aligned to their size.
constexpr StringLiteral layoutTerms[] = {"e",      "m:e",    "m:o",      "m:w", "p:64:64",
                                         "i32:32", "i64:64", "i128:128", "S128"};

/// None changes what a function computes, or how it is called.
constexpr StringLiteral moduleFlags[] = {"PIC Level",
                                         "PIE Level",
                                         "cf-protection-branch",
                                         "cf-protection-return",
                                         "branch-target-enforcement",
                                         "wchar_size",
                                         "uwtable",
                                         "frame-pointer",
                                         "Dwarf Version",
                                         "Debug Info Version"};

constexpr StringLiteral namedMetadata[] = {"bfly.format", "llvm.module.flags", "llvm.ident",
                                           "llvm.dbg.cu"};

Error admitMetadata(const Module &module) {
  if (!hasKnownFormat(module))
    return createStringError("the module does not declare !bfly.format 1, 2, 3 or 4");
  for (const NamedMDNode &node : module.named_metadata())
    if (!is_contained(namedMetadata, node.getName()))
      return createStringError("the metadata !" + node.getName() + " is not supported");
  SmallVector<Module::ModuleFlagEntry> flags;
  module.getModuleFlagsMetadata(flags);
  for (const Module::ModuleFlagEntry &flag : flags)
    if (!is_contained(moduleFlags, flag.Key->getString()))
      return createStringError("the module flag " + flag.Key->getString() + " is not supported");
  return Error::success();
}

Error admitGlobals(const Module &module) {
  if (!module.getModuleInlineAsm().empty())
    return createStringError("the module has assembly, with no contract");
  // One that is exported could stand in for a function of the same name. One that is used is
  // checked where it is used.
  for (const GlobalVariable &global : module.globals())
    if (global.hasSection() || global.hasImplicitSection() || global.hasPartition() ||
        global.getName().starts_with("llvm.") ||
        (!global.hasLocalLinkage() && none_of(global.users(), IsaPred<Instruction, ConstantExpr>)))
      return createStringError("@" + global.getName() + " may hold or run code with no contract");
  return Error::success();
}

Error admitDefinitions(const Module &module) {
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (!function.hasMetadata("bfly.contract"))
      if (Error error = admitChooser(function))
        return createStringError(
            "@" + function.getName() +
            " has no contract, and does more than choose a kernel: " + toString(std::move(error)));
    if (function.hasLocalLinkage() && function.hasAddressTaken())
      return createStringError("@" + function.getName() + " may run code other than by a call");
  }
  return Error::success();
}

/// An internal function is judged only where it is called.
Error requireCallers(const Module &module) {
  SetVector<const Function *> reached;
  for (const Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      reached.insert(&function);
  if (reached.empty())
    return createStringError("the module has no kernel");
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Instruction &instruction : instructions(*reached[next]))
      if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
  for (const Function &function : module)
    if (!function.isDeclaration() && !reached.contains(&function))
      return createStringError("no kernel calls @" + function.getName() +
                               ", so nothing would prove it");
  return Error::success();
}

} // namespace

std::optional<uint64_t> versionOf(const Module &module, StringRef name) {
  const NamedMDNode *format = module.getNamedMetadata(name);
  if (!format || format->getNumOperands() != 1 || format->getOperand(0)->getNumOperands() != 1)
    return std::nullopt;
  const auto *number =
      mdconst::dyn_extract_or_null<ConstantInt>(format->getOperand(0)->getOperand(0));
  return number ? std::optional(number->getLimitedValue()) : std::nullopt;
}

// Each format only adds to the one before, so one reader serves them all.
bool hasKnownFormat(const Module &module) {
  return is_contained({1U, 2U, 3U, 4U}, versionOf(module, "bfly.format").value_or(0));
}

Error admitModule(const Module &module) {
  for (const auto admit : {admitDefinitions, admitGlobals, requireCallers, admitMetadata})
    if (Error error = admit(module))
      return error;
  return Error::success();
}

Error admitTarget(const Module &module) {
  // LLVM gives a string up to version 20, and then a Triple.
  const Triple triple{Triple(module.getTargetTriple()).str()};
  // Other environments have 32-bit pointers, or run in another mode of the processor.
  const bool isKnown =
      someIsaLists(&Isa::names, triple.getArchName()) &&
      is_contained({Triple::UnknownEnvironment, Triple::GNU, Triple::Musl, Triple::Android,
                    Triple::OpenHOS, Triple::MSVC, Triple::Itanium, Triple::Cygnus},
                   triple.getEnvironment());
  if (!triple.str().empty() && !isKnown)
    return createStringError("the target " + triple.str() + " is not supported");

  const auto terms = split(module.getDataLayoutStr(), '-');
  auto isListed = [](StringRef term) {
    return is_contained(layoutTerms, term) || someIsaLists(&Isa::layoutTerms, term);
  };
  if (!all_of(terms, isListed) || !is_contained(terms, "i64:64") ||
      !is_contained(terms, "i128:128"))
    return createStringError("a data layout other than the little-endian ones of the known 64-bit "
                             "targets is not supported");
  return Error::success();
}

} // namespace bfly::verify
