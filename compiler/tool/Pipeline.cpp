#include "tool/Pipeline.h"

#include "dsl/Parse.h"
#include "excess/Place.h"
#include "front/Elaborate.h"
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
  std::unique_ptr<Pipeline> pipeline(
      new Pipeline(session, options, *cpu, std::move(prelude), std::move(program)));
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

Expected<Plan> Pipeline::place(const Kernel &kernel, Machine machine) {
  return planner.plan(kernel, {machine == Machine::Scalar ? nullptr : &target, nullptr, &cpu});
}

Error Pipeline::placeAll(Machine machine) {
  unsigned id = 0;
  for (const Kernel &kernel : program.kernels) {
    BFLY_TRY(Plan plan, place(kernel, machine));
    for (Phase &phase : plan.phases) {
      if (kernel.byHand)
        BFLY_CHECK(requireNoAdditions(phase.placed));
      for (Reduction &reduction : phase.placed.placement.reductions)
        reduction.id = ++id;
    }
    kernels.push_back(std::move(plan));
  }
  return Error::success();
}

std::vector<LoweredKernel> Pipeline::lowerAll(LowerOptions lowering) const {
  std::vector<LoweredKernel> codes;
  codes.reserve(kernels.size());
  for (const Plan &plan : kernels) {
    lowering.cpu = plan.phases[0].placed.network.lanes > 1 ? &cpu : nullptr;
    codes.push_back(lower(plan, lowering));
  }
  return codes;
}

Expected<std::string> Pipeline::emit(llvm::ArrayRef<LoweredKernel> lowered,
                                     llvm::StringRef unproved) const {
  BFLY_TRY(std::string ir, emitIR(program, lowered, target, cpu));
  if (!unproved.empty() || options.skipVerification) {
    session.warn("the code is not verified: " + (unproved.empty() ? "--no-verify" : unproved));
    return ir;
  }
  BFLY_TRY(auto verdicts, verify::verifyModule({ir, "the emitted IR"}));
  for (auto [verdict, plan] : llvm::zip(verdicts, kernels))
    if (verdict.verdict != verify::Verdict::Proved)
      return errorAt(
          plan.kernel->loc, "the verifier cannot prove '" + verdict.symbol + "': " + verdict.detail,
          "if the kernel uses only the prelude's routines, report this as a bug in bfly");
  return ir;
}

} // namespace bfly
