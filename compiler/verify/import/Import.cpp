// Reads each contract, and picks the way to import each body: as a dispatcher, phases or steps.

#include "verify/import/Import.h"

#include "verify/import/AdmitModule.h"
#include "verify/import/Calls.h"
#include "verify/import/Dispatch.h"
#include "verify/import/Instructions.h"
#include "verify/import/ReadContract.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bfly::verify {
namespace {

Expected<Body> importBody(const Function &function, const Kernels &kernels) {
  const Contract &contract = kernels.at(&function)->contract;
  if (function.hasMetadata("bfly.call")) {
    Expected<const Function *> callee = importAdapter(function, *kernels.at(&function));
    if (!callee)
      return callee.takeError();
    return Dispatcher{{kernels.at(*callee)}, false};
  }
  if (isDispatcher(function)) {
    Expected<std::vector<const Function *>> variants = importDispatcher(function, contract);
    if (!variants)
      return variants.takeError();
    Dispatcher dispatcher{{}, !onlyWipes(function)};
    for (const Function *variant : *variants)
      dispatcher.variants.push_back(kernels.at(variant));
    return dispatcher;
  }
  const bool hasPhases = any_of(instructions(function), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && kernels.contains(call->getCalledFunction());
  });
  if (hasPhases)
    return importCalls(function, kernels);
  return importKernel(function, contract);
}

} // namespace

Expected<std::deque<Kernel>> importModule(const Module &module) {
  if (Error error = admitModule(module))
    return error;

  std::deque<Kernel> kernels;
  const auto byFunction = std::make_shared<Kernels>();
  uint64_t words = 0;
  for (const Function &function : module) {
    if (function.isDeclaration() || !function.hasMetadata("bfly.contract"))
      continue;
    Expected<Contract> contract = readContract(*function.getMetadata("bfly.contract"));
    if (!contract)
      return createStringError("the contract of @" + function.getName() +
                               " is not valid: " + toString(contract.takeError()));
    Expected<Signature> signature = readCall(function.getMetadata("bfly.call"), *contract);
    if (!signature)
      return createStringError("the call of @" + function.getName() +
                               " is not valid: " + toString(signature.takeError()));
    words += orderWords(*contract);
    if (words > maxOrderWords)
      return createStringError("the module's kernels are too many and too large");
    kernels.push_back({function.getName().str(), std::move(*contract), std::move(*signature),
                       !function.hasLocalLinkage(),
                       [&function, byFunction] { return importBody(function, *byFunction); }});
    (*byFunction)[&function] = &kernels.back();
  }
  return kernels;
}

} // namespace bfly::verify
