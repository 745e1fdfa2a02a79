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
  pipeline->text = text;
  BFLY_CHECK(pipeline->arithmetic.checkDefinitions());
  return pipeline;
}

Expected<const Kernel *> Pipeline::findKernel(llvm::StringRef name) const {
  std::vector<std::string> names;
  for (const Kernel &kernel : program.kernels) {
    if (kernel.name == name || kernel.symbol == name)
      return &kernel;
    names.push_back(kernel.name);
  }
  return usageError("the program has no kernel '" + name + "'",
                    names.empty() ? "" : "its kernels are " + llvm::join(names, ", "));
}

llvm::StringRef Pipeline::strategyFor(const Kernel &kernel) const {
  llvm::StringRef forAll;
  for (llvm::StringRef option : options.strategies) {
    auto [name, text] = option.split(':');
    if (name == kernel.name && !text.empty())
      return text;
    if (llvm::none_of(program.kernels, [&](const Kernel &other) { return other.name == name; }))
      forAll = option;
  }
  return forAll;
}

Expected<Plan> Pipeline::place(const Kernel &kernel, Machine machine) {
  const PlanOptions planning{machine == Machine::Scalar ? nullptr : &target, nullptr, &cpu,
                             options.goal == "size" ? PlanOptions::Size : PlanOptions::Speed};
  return planner.plan(kernel, planning, strategyFor(kernel));
}

Error Pipeline::placeAll(llvm::ArrayRef<Kernel> wanted, Machine machine) {
  if (wanted.empty())
    return errorAt({}, "the program has no kernel", "'bfly check' reports on its routines");
  unsigned id = 0;
  for (const Kernel &kernel : wanted) {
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
  for (const LoweredKernel &code : lowered)
    BFLY_CHECK(requireProof(*code.plan->kernel, verdicts));
  return ir;
}

} // namespace bfly
