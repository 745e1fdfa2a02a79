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

/// The most that n times the number of arrays may come to, over all contracts.
constexpr uint64_t maxOrderWords = 1 << 25;

Expected<Body> importBody(const Function &function, const Kernels &kernels) {
  const Contract &contract = kernels.at(&function)->contract;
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
    kernels.push_back({function.getName().str(), std::move(*contract), !function.hasLocalLinkage(),
                       [&function, byFunction] { return importBody(function, *byFunction); }});
    (*byFunction)[&function] = &kernels.back();
  }
  return kernels;
}

} // namespace bfly::verify
