#include "tool/Pipeline.h"

#include "dsl/Parse.h"
#include "excess/Place.h"
#include "front/Elaborate.h"
#include "layout/Layout.h"
#include "verify/Verify.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

Expected<const Cpu *> chooseCpu(const std::optional<std::string> &name) {
  if (!name)
    return &cpus().front();
  if (const Cpu *cpu = *name == "native" ? &hostCpu() : findCpu(*name))
    return cpu;
  auto names = llvm::map_range(cpus(), [](const Cpu &cpu) { return cpu.name; });
  return usageError("unknown CPU '" + *name + "'", "choose native, " + llvm::join(names, ", "));
}

} // namespace

const Cpu &hostCpu() {
  const Cpu *cpu = findCpu(llvm::sys::getHostCPUName());
  return cpu ? *cpu : cpus().front();
}

Expected<std::unique_ptr<Pipeline>> Pipeline::open(Session &session,
                                                   const ProgramOptions &options) {
  if (options.target != avx2().name)
    return usageError("the target '" + options.target + "' is not supported", "use --target avx2");
  BFLY_TRY(const Cpu *cpu, chooseCpu(options.cpu));

  BFLY_TRY(llvm::StringRef text, session.read(options.file, maxProgramBytes));
  BFLY_TRY(syntax::File file, parse(text));
  BFLY_TRY(syntax::File prelude, parse(cantFail(session.sources.add("<prelude>", preludeText()))));
  BFLY_TRY(Program program, elaborate(prelude, file));
  std::unique_ptr<Pipeline> pipeline(new Pipeline(session, options, *cpu, std::move(program)));
  BFLY_CHECK(pipeline->arithmetic.checkDefinitions());
  return pipeline;
}

Expected<size_t> Pipeline::findKernel(llvm::StringRef name) const {
  std::vector<std::string> names;
  for (const Kernel &kernel : program.kernels) {
    if (kernel.name == name || kernel.symbol == name)
      return names.size();
    names.push_back(kernel.name);
  }
  return usageError("the program has no kernel '" + name + "'",
                    "its kernels are " + llvm::join(names, ", "));
}

Expected<PlacedKernel> Pipeline::place(const Kernel &kernel, Machine machine) {
  const bool scalar = machine == Machine::Scalar;
  auto layout = [&](int64_t productFactor) {
    return layOut(program, kernel, {scalar ? nullptr : &target, productFactor});
  };
  return placeKernel(arithmetic, kernel, layout,
                     scalar ? Objective::Count : Objective::Instructions);
}

Error Pipeline::placeAll(Machine machine) {
  unsigned id = 0;
  for (const Kernel &kernel : program.kernels) {
    BFLY_TRY(PlacedKernel placed, place(kernel, machine));
    if (kernel.byHand)
      BFLY_CHECK(requireNoAdditions(placed));
    for (Reduction &reduction : placed.placement.reductions)
      reduction.id = ++id;
    kernels.push_back(std::move(placed));
  }
  return Error::success();
}

std::vector<Code> Pipeline::lowerAll(LowerOptions lowering) const {
  std::vector<Code> codes;
  codes.reserve(kernels.size());
  for (const PlacedKernel &placed : kernels) {
    lowering.cpu = placed.network.lanes > 1 ? &cpu : nullptr;
    codes.push_back(lower(program, placed, lowering));
  }
  return codes;
}

Expected<std::string> Pipeline::emit(llvm::ArrayRef<Code> codes, llvm::StringRef unproved) const {
  BFLY_TRY(std::string ir, emitIR(program, kernels, codes, target, cpu));
  if (!unproved.empty() || options.skipVerification) {
    session.warn("the code is not verified: " + (unproved.empty() ? "--no-verify" : unproved));
    return ir;
  }
  BFLY_TRY(auto verdicts, verify::verifyModule({ir, "the emitted IR"}));
  for (auto [verdict, placed] : llvm::zip(verdicts, kernels))
    if (verdict.verdict != verify::Verdict::Proved)
      return errorAt(
          placed.kernel->loc,
          "the verifier cannot prove '" + verdict.symbol + "': " + verdict.detail,
          "if the kernel uses only the prelude's routines, report this as a bug in bfly");
  return ir;
}

} // namespace bfly
