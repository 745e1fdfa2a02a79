// Seeds the random points from the text, imports the code, and asks for a verdict on each kernel.

#include "verify/Verify.h"

#include "verify/code/Functions.h"
#include "verify/import/Import.h"
#include "verify/import/Parse.h"
#include "verify/import/ReadContract.h"
#include "verify/judge/Judge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The same text always gets the same points, and any edit aimed at them gets new ones.
Random seedFrom(ArrayRef<StringRef> texts) {
  SHA256 hash;
  for (const StringRef text : texts)
    hash.update(text);
  const std::array<uint8_t, 32> digest = hash.final();
  std::seed_seq seed(digest.begin(), digest.end());
  return Random(seed);
}

/// Without the carried claims, every call is followed.
Expected<std::vector<KernelVerdict>> judgeCode(const Code &code,
                                               std::optional<MemoryBufferRef> claims,
                                               bool usesCarried, Summarisers &summarisers) {
  Functions functions(code);
  if (Error error = usesCarried ? functions.addCarried() : Error::success())
    return error;
  if (Error error =
          claims ? functions.addStated(*claims).takeError() : functions.requireAllClaimed())
    return error;

  std::vector<StringRef> texts{claims ? claims->getBuffer() : ""};
  for (const std::unique_ptr<MemoryBuffer> &object : code.image.files)
    texts.push_back(object->getBuffer());
  Judge judge(seedFrom(texts), summarisers);
  std::vector<KernelVerdict> verdicts;
  for (const Functions::Function &function : functions.all) {
    if (!function.kernel.isExported || (claims && function.isCarried))
      continue;
    KernelVerdict &verdict = verdicts.emplace_back(judge.verdictOn(function.kernel));
    if (verdict.verdict == Verdict::Proved)
      verdict.conduct = functions.describeConduct(function);
  }
  return verdicts;
}

} // namespace

Error checkLimits(const MDNode &node) {
  Expected<Contract> contract = readContract(node);
  if (!contract)
    return contract.takeError();
  uint64_t words = 0;
  for (const Argument &array : contract->arrays())
    words += array.words();
  if (words > maxWords)
    return createStringError("its arrays have " + Twine(words) + " words, and the limit is 2^22");
  return choosePoints(*contract).takeError();
}

Expected<std::vector<KernelVerdict>> verifyModule(MemoryBufferRef text, Summarisers *memory) {
  LLVMContext context;
  Module module(text.getBufferIdentifier(), context);
  if (Error error = parse(text, module))
    return error;
  Expected<std::deque<Kernel>> kernels = importModule(module);
  if (!kernels)
    return kernels.takeError();

  Summarisers own;
  Judge judge(seedFrom(text.getBuffer()), memory ? *memory : own);
  std::vector<KernelVerdict> verdicts;
  for (const Kernel &kernel : *kernels)
    if (kernel.isExported)
      verdicts.push_back(judge.verdictOn(kernel));
  return verdicts;
}

Expected<std::vector<KernelVerdict>> verifyCode(ArrayRef<MemoryBufferRef> files,
                                                std::optional<MemoryBufferRef> claims,
                                                Summarisers *memory) {
  Expected<std::unique_ptr<Code>> code = loadCode(files);
  if (!code)
    return code.takeError();
  Summarisers own;
  Summarisers &summarisers = memory ? *memory : own;
  Expected<std::vector<KernelVerdict>> verdicts = judgeCode(**code, claims, true, summarisers);
  auto isOpen = [](const KernelVerdict &each) { return each.verdict == Verdict::NotProved; };
  auto carries = [](const Image::Object &object) { return !object.contracts.empty(); };
  if (!verdicts || !claims || none_of(*verdicts, isOpen) ||
      none_of((*code)->image.objects, carries))
    return verdicts;

  // A claim may say more than the carried contract of a callee does.
  Expected<std::vector<KernelVerdict>> others = judgeCode(**code, claims, false, summarisers);
  if (!others)
    return others;
  for (auto [verdict, other] : zip_equal(*verdicts, *others))
    if (isOpen(verdict) && (other.verdict == Verdict::Proved || other.verdict == Verdict::Refuted))
      verdict = std::move(other);
  return verdicts;
}

} // namespace bfly::verify
