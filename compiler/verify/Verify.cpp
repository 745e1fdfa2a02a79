#include "verify/Verify.h"

#include "verify/Dispatch.h"
#include "verify/Judge.h"
#include "verify/Parse.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The most that n times the number of arrays may come to, over all contracts.
constexpr uint64_t maxOrderWords = 1 << 25;

bool hasKnownFormat(const Module &module) {
  const NamedMDNode *format = module.getNamedMetadata("bfly.format");
  if (!format || format->getNumOperands() != 1 || format->getOperand(0)->getNumOperands() != 1)
    return false;
  const auto *number =
      mdconst::dyn_extract_or_null<ConstantInt>(format->getOperand(0)->getOperand(0));
  // Format 2 only adds to format 1, so one reader serves both.
  return number && (number->equalsInt(1) || number->equalsInt(2));
}

/// Refuses every way to hold code, or to run it, other than as a kernel.
Error checkModule(const Module &module) {
  bool hasKernel = false;
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    hasKernel |= !function.hasLocalLinkage();
    if (!function.hasMetadata("bfly.contract"))
      if (Error error = admitChooser(function))
        return createStringError("@" + function.getName() +
                                 " has no contract, and does more than "
                                 "choose a kernel: " +
                                 toString(std::move(error)));
    // An internal function is judged only where it is called.
    if (function.hasLocalLinkage() && function.hasAddressTaken())
      return createStringError("@" + function.getName() + " may run code other than by a call");
  }
  if (!hasKernel)
    return createStringError("the module has no kernel");
  if (!hasKnownFormat(module))
    return createStringError("the module does not declare !bfly.format 1 or 2");
  if (!module.getModuleInlineAsm().empty())
    return createStringError("the module has assembly, with no contract");
  for (const GlobalVariable &global : module.globals())
    if (global.hasSection() || global.hasImplicitSection() || global.getName().starts_with("llvm."))
      return createStringError("@" + global.getName() + " may hold or run code with no contract");
  return Error::success();
}

/// The same text always gets the same points, and any edit aimed at them gets new ones.
Random seedFrom(StringRef text) {
  const std::array<uint8_t, 32> digest = SHA256::hash(arrayRefFromStringRef(text));
  std::seed_seq seed(digest.begin(), digest.end());
  return Random(seed);
}

} // namespace

Expected<std::vector<KernelVerdict>> verifyModule(MemoryBufferRef text) {
  LLVMContext context;
  Module module(text.getBufferIdentifier(), context);
  if (Error error = parse(text, module))
    return error;
  if (Error error = checkModule(module))
    return error;

  Contracts contracts;
  uint64_t orderWords = 0;
  for (const Function &function : module) {
    if (function.isDeclaration() || !function.hasMetadata("bfly.contract"))
      continue;
    Expected<Contract> contract = readContract(*function.getMetadata("bfly.contract"));
    if (!contract)
      return createStringError("the contract of @" + function.getName() +
                               " is not valid: " + toString(contract.takeError()));
    orderWords += contract->ring.n * (contract->inputs.size() + 1);
    if (orderWords > maxOrderWords)
      return createStringError("the module's kernels are too many and too large");
    contracts.insert({&function, std::move(*contract)});
  }

  Judge judge(contracts, seedFrom(text.getBuffer()));
  std::vector<KernelVerdict> verdicts;
  for (const Function *kernel : make_first_range(contracts))
    if (!kernel->hasLocalLinkage())
      verdicts.push_back(judge.verdictOn(*kernel));
  return verdicts;
}

} // namespace bfly::verify
