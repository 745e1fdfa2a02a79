// Runs the verifier on the very text that will be written, and finds other code where it fails.

#include "tool/Proved.h"

#include "output/llvm/Module.h"
#include "plan/Search.h"
#include "tool/Progress.h"
#include "verify/Verify.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

/// A kernel's internal functions, whose names extend its symbol, may have verdicts of their own.
Error requireProof(const Kernel &kernel, llvm::ArrayRef<verify::KernelVerdict> verdicts) {
  auto failure = [&](const std::string &symbol, const std::string &why) {
    return errorAt(kernel.loc, "the verifier cannot prove '" + symbol + "': " + why,
                   "if the kernel uses only the prelude's routines, report this as a bug in bfly");
  };
  bool judged = false;
  for (const verify::KernelVerdict &verdict : verdicts) {
    if (llvm::StringRef(verdict.symbol).split('.').first != kernel.symbol)
      continue;
    if (verdict.verdict != verify::Verdict::Proved)
      return failure(verdict.symbol, verdict.detail);
    judged |= verdict.symbol == kernel.symbol;
  }
  return judged ? Error::success() : failure(kernel.symbol, "it found no such kernel");
}

/// Adds each kernel that is not proved to `failed`. The error is that of the first.
Error requireProofs(const Build &build, llvm::ArrayRef<verify::KernelVerdict> verdicts,
                    std::set<const Kernel *> &failed) {
  for (const Plan *plan : build.plans())
    if (llvm::errorToBool(requireProof(*plan->kernel, verdicts)))
      failed.insert(plan->kernel);
  return failed.empty() ? Error::success() : requireProof(**failed.begin(), verdicts);
}

Error proveMachineCode(const Session &session, const Build &build, ProvedElf &elf,
                       verify::Summarisers &memory, std::set<const Kernel *> &failed) {
  const Progress progress("proving the machine code");
  BFLY_TRY(auto verdicts,
           verify::verifyCode({{elf.object, "the emitted object"}}, std::nullopt, &memory));
  elf.verdicts = verdicts;
  for (verify::KernelVerdict &verdict : verdicts) {
    if (verdict.verdict == verify::Verdict::TooLarge) {
      session.warn("'" + verdict.symbol +
                   "' is proved only as IR, and not as machine code: " + verdict.detail);
      verdict.verdict = verify::Verdict::Proved;
    }
    verdict.detail.insert(0, "in its machine code, ");
  }
  return requireProofs(build, verdicts, failed);
}

Expected<std::string> emitAndProve(const Pipeline &pipeline, const Build &build,
                                   llvm::StringRef unproved, ProvedElf *elf,
                                   std::set<const Kernel *> &failed) {
  BFLY_TRY(std::string ir, emitIR(build));
  const bool proves = unproved.empty() && !pipeline.settings.options.skipVerification;
  verify::Summarisers memory;
  if (proves) {
    const Progress progress("proving the code");
    BFLY_TRY(auto verdicts, verify::verifyModule({ir, "the emitted IR"}, &memory));
    BFLY_CHECK(requireProofs(build, verdicts, failed));
  } else {
    pipeline.session.warn("the code is not verified: " +
                          (unproved.empty() ? "--no-verify" : unproved));
  }
  if (elf) {
    const Progress progress("generating machine code");
    BFLY_TRY(static_cast<ElfCode &>(*elf), emitElf(build, ir));
  }
  if (elf && proves)
    BFLY_CHECK(proveMachineCode(pipeline.session, build, *elf, memory, failed));
  return ir;
}

/// Whether one kernel of a build is proved by itself. `elf` is as for `emitProved`.
bool isProved(const Pipeline &pipeline, Build build, const Target &target,
              const LoweredKernel &lowered, ProvedElf *elf) {
  build.variants = {{&target, {lowered}}};
  return !llvm::errorToBool(emitProved(pipeline, build, "", elf).takeError());
}

/// Replaces the kernel's code by some that is proved, if there is any.
bool replan(Pipeline &pipeline, const Build &build, const Target &target, LoweredKernel &lowered,
            ProvedElf *elf) {
  const Kernel &kernel = *lowered.plan->kernel;
  const PlanOptions options = pipeline.settings.planOptions(target);
  const auto strategies = llvm::expectedToOptional(lastResorts(kernel, pipeline.moduli, options));
  for (const Strategy &strategy : strategies.value_or(std::vector<Strategy>())) {
    // The warning names the strategy, so the code is made from that name.
    const std::string spelled = toString(strategy);
    if (spelled == lowered.plan->strategy)
      continue;
    const auto plan = llvm::expectedToOptional(pipeline.place(kernel, options, spelled));
    if (!plan)
      continue;
    LoweredKernel other = lower(**plan, {&target, options.cpu});
    if (!isProved(pipeline, build, target, other, elf))
      continue;
    pipeline.session.warn("the fastest " + target.name + " code for '" + kernel.name +
                          "' is not proved, so it has slower code that is, by --strategy " +
                          kernel.name + ":" + spelled);
    lowered = std::move(other);
    return true;
  }
  return false;
}

} // namespace

Expected<std::string> emitProved(const Pipeline &pipeline, const Build &build,
                                 llvm::StringRef unproved, ProvedElf *elf) {
  std::set<const Kernel *> failed;
  return emitAndProve(pipeline, build, unproved, elf, failed);
}

Expected<std::string> emitOrReplan(Pipeline &pipeline, Build &build, llvm::StringRef unproved,
                                   ProvedElf *elf) {
  std::set<const Kernel *> failed;
  Expected<std::string> ir = emitAndProve(pipeline, build, unproved, elf, failed);
  if (failed.empty() || !pipeline.settings.options.strategies.empty())
    return ir;
  for (Variant &variant : build.variants)
    for (LoweredKernel &lowered : variant.kernels) {
      // The verdict on a dispatcher does not say which of its versions failed.
      const bool isFine =
          !failed.contains(lowered.plan->kernel) ||
          (build.variants.size() > 1 && isProved(pipeline, build, *variant.target, lowered, elf));
      if (!isFine && !replan(pipeline, build, *variant.target, lowered, elf))
        return ir;
    }
  llvm::consumeError(ir.takeError());
  return emitProved(pipeline, build, "", elf);
}

} // namespace bfly
