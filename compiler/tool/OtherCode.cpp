// Bounds what the files may hold together, and turns kernels into claims.

#include "tool/OtherCode.h"

#include "output/llvm/Contract.h"
#include "tool/Files.h"
#include "tool/Progress.h"
#include "verify/Verify.h"

#include "llvm/IR/LLVMContext.h"

using llvm::Expected;

namespace bfly {
namespace {

constexpr size_t maxCodeBytes = size_t{64} << 20;

/// Where the program leaves an order to the compiler, it is the one that `compile` would choose.
Expected<std::vector<Order>> ordersOf(Pipeline &pipeline, const Kernel &kernel) {
  std::vector<Order> orders;
  bool isChosen = false;
  for (const Argument &array : kernel.arrays()) {
    orders.push_back(array.type.order);
    isChosen |= array.type.anyOrder;
  }
  if (!isChosen)
    return orders;
  const Settings &settings = pipeline.settings;
  BFLY_TRY(const Plan *plan, pipeline.place(kernel, settings.planOptions(settings.chiefTarget())));
  return plan->orders;
}

} // namespace

Expected<std::vector<llvm::MemoryBufferRef>> readCodeFiles(Session &session,
                                                           llvm::ArrayRef<std::string> paths) {
  std::vector<llvm::MemoryBufferRef> files;
  size_t bytes = 0;
  for (const std::string &path : paths) {
    BFLY_TRY(const llvm::MemoryBufferRef file, session.readCode(path, maxCodeBytes));
    bytes += file.getBufferSize();
    if (bytes > maxCodeBytes)
      return errorAt({}, "the files together are larger than the limit of " +
                             llvm::Twine(maxCodeBytes >> 20) + " MiB");
    files.push_back(file);
  }
  return files;
}

Expected<std::string> claimsOf(Pipeline &pipeline, bool wipes) {
  const Settings &settings = pipeline.settings;
  llvm::LLVMContext context;
  std::vector<Claim> claims;
  BFLY_TRY(const auto kernels, pipeline.wantedKernels());
  for (const Kernel *kernel : kernels) {
    BFLY_CHECK(checkProvable(pipeline.program, *kernel));
    BFLY_TRY(const std::vector<Order> orders, ordersOf(pipeline, *kernel));
    claims.push_back({kernel->symbol, buildContract(context, pipeline.program, *kernel, orders),
                      buildCall(context, pipeline.program, *kernel), std::nullopt,
                      settings.options.target
                          ? std::optional<std::string>(settings.targets.back()->features)
                          : std::nullopt,
                      wipes});
  }
  return writeClaims(context, claims);
}

llvm::Expected<std::vector<verify::KernelVerdict>>
requireProofs(llvm::ArrayRef<llvm::MemoryBufferRef> files, llvm::MemoryBufferRef claims) {
  const Progress progress("proving the code");
  BFLY_TRY(auto verdicts, verify::verifyCode(files, claims));
  BFLY_CHECK(printVerdicts(verdicts, false));
  return verdicts;
}

llvm::Error printVerdicts(llvm::ArrayRef<verify::KernelVerdict> verdicts, bool withProofs) {
  std::string text;
  llvm::Error errors = llvm::Error::success();
  for (const verify::KernelVerdict &kernel : verdicts) {
    if (kernel.verdict == verify::Verdict::Proved) {
      if (withProofs)
        text += kernel.symbol + ": proved\n" + kernel.contract + "  " + kernel.detail + "\n" +
                (kernel.conduct.empty() ? "" : "  " + kernel.conduct + "\n");
      continue;
    }
    const char *outcome = kernel.verdict == verify::Verdict::Refuted ? "refuted" : "not proved";
    const bool hasInput = !kernel.counterexample.empty();
    if (hasInput)
      text += kernel.symbol + ": refuted by this input\n" + kernel.counterexample;
    errors = llvm::joinErrors(
        std::move(errors), errorAt({}, kernel.symbol + " is " + outcome + ": " + kernel.detail +
                                           (hasInput ? "; that input is on standard output" : "")));
  }
  return llvm::joinErrors(writeFiles({{"-", text}}, {}), std::move(errors));
}

} // namespace bfly
