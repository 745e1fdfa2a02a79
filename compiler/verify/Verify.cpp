#include "verify/Verify.h"

#include "verify/AdmitModule.h"
#include "verify/Judge.h"
#include "verify/Parse.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The most that n times the number of arrays may come to, over all contracts.
constexpr uint64_t maxOrderWords = 1 << 25;

/// The same text always gets the same points, and any edit aimed at them gets new ones.
Random seedFrom(StringRef text) {
  const std::array<uint8_t, 32> digest = SHA256::hash(arrayRefFromStringRef(text));
  std::seed_seq seed(digest.begin(), digest.end());
  return Random(seed);
}

} // namespace

Error checkLimits(const MDNode &node) {
  Expected<Contract> contract = readContract(node);
  if (!contract)
    return contract.takeError();
  uint64_t words = contract->output.words();
  for (const Argument &input : contract->inputs)
    words += input.words();
  if (words > maxWords)
    return createStringError("its arrays have " + Twine(words) + " words, and the limit is 2^22");
  return choosePoints(*contract).takeError();
}

Expected<std::vector<KernelVerdict>> verifyModule(MemoryBufferRef text) {
  LLVMContext context;
  Module module(text.getBufferIdentifier(), context);
  if (Error error = parse(text, module))
    return error;
  if (Error error = admitModule(module))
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
