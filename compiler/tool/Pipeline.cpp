#include "tool/Pipeline.h"

#include "dsl/Parse.h"
#include "emit/Contract.h"
#include "emit/Module.h"
#include "excess/Place.h"
#include "front/Elaborate.h"
#include "tool/Progress.h"
#include "verify/Verify.h"

#include "llvm/ADT/StringExtras.h"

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

} // namespace

Expected<std::shared_ptr<const syntax::File>> parsePrelude(Session &session) {
  BFLY_TRY(syntax::File prelude, parse(cantFail(session.sources.add("<prelude>", preludeText()))));
  return std::make_shared<const syntax::File>(std::move(prelude));
}

Pipeline::Pipeline(Session &session, Settings settings, std::shared_ptr<const syntax::File> prelude,
                   Program program)
    : session(session), settings(std::move(settings)), prelude(std::move(prelude)),
      program(std::move(program)) {}

Expected<std::unique_ptr<Pipeline>> Pipeline::open(Session &session,
                                                   const ProgramOptions &options) {
  BFLY_TRY(Settings settings, Settings::choose(options));
  BFLY_TRY(llvm::StringRef text, session.read(options.file, maxProgramBytes));
  BFLY_TRY(syntax::File file, parse(text));
  BFLY_TRY(auto prelude, parsePrelude(session));
  BFLY_TRY(Program program, elaborate(*prelude, file));
  BFLY_CHECK(settings.readTuning(session, program));

  auto pipeline =
      std::make_unique<Pipeline>(session, std::move(settings), prelude, std::move(program));
  pipeline->text = text;
  const Progress progress("checking the routines");
  BFLY_CHECK(pipeline->arithmetic.checkDefinitions());
  return pipeline;
}

Expected<std::vector<const Kernel *>> Pipeline::wantedKernels() const {
  if (program.kernels.empty())
    return errorAt({}, "the program has no kernel", "'bfly check' reports on its routines");
  auto named = [&](const std::string &name) {
    return llvm::find_if(program.kernels, [&](const Kernel &kernel) {
      return kernel.name == name || kernel.symbol == name;
    });
  };
  std::set<const Kernel *> wanted;
  for (const std::string &name : settings.options.kernels) {
    if (named(name) == program.kernels.end())
      return usageError(
          "the program has no kernel '" + name + "'",
          "its kernels are " +
              llvm::join(llvm::map_range(program.kernels, std::mem_fn(&Kernel::name)), ", "));
    wanted.insert(&*named(name));
  }
  std::vector<const Kernel *> kernels;
  for (const Kernel &kernel : program.kernels)
    if (wanted.empty() || wanted.contains(&kernel))
      kernels.push_back(&kernel);
  return kernels;
}

PlanOptions Pipeline::planOptions(const Target *target) const {
  return {target, target && settings.targets.size() > 1 ? &settings.chiefTarget() : nullptr,
          settings.cpu, settings.goal == "size" ? PlanOptions::Size : PlanOptions::Speed};
}

Expected<Plan> Pipeline::sketch(const Kernel &kernel, const Target *target,
                                llvm::StringRef strategy) {
  const Progress progress("placing the reductions of " + kernel.name);
  return planner.plan(kernel, planOptions(target), strategy);
}

Expected<Plan *> Pipeline::place(const Kernel &kernel, const Target *target,
                                 llvm::StringRef strategy) {
  BFLY_TRY(Plan plan, sketch(kernel, target, strategy));
  for (Phase &phase : plan.phases) {
    if (kernel.byHand)
      BFLY_CHECK(requireNoAdditions(phase.placed));
    for (Reduction &reduction : phase.placed.placement.reductions)
      reduction.id = ++reductions;
  }
  return &plans.emplace_back(std::move(plan));
}

Expected<Plan *> Pipeline::place(const Kernel &kernel, const Target *target) {
  const TunedChoice choice = settings.choiceFor(program, kernel, target);
  Expected<Plan *> plan = place(kernel, target, choice.strategy);
  if (plan || choice.strategy.empty() || !settings.options.strategies.empty())
    return plan;
  return errorAt({},
                 "the tuning file " + *settings.options.tuning +
                     " has a strategy that fails: " + llvm::toString(plan.takeError()),
                 "make it again with 'bfly tune', or leave out --tuning");
}

Expected<Build> Pipeline::build(llvm::ArrayRef<const Kernel *> kernels, LowerOptions lowering) {
  Build build{&program, settings.cpu, {}, defaultTriple};
  build.version = BFLY_VERSION;
  if (!settings.options.skipVerification && !lowering.omitted && !lowering.checkBounds)
    for (const Kernel *kernel : kernels)
      BFLY_CHECK(checkProvable(program, *kernel));
  lowering.cpu = settings.cpu;
  for (const Target *target : settings.targets) {
    Variant &variant = build.variants.emplace_back(Variant{target, {}});
    for (const Kernel &kernel : llvm::ArrayRef(program.kernels.data(), kernels.back() + 1)) {
      const bool isWanted = llvm::is_contained(kernels, &kernel);
      // The ids of reductions run through the whole file, so they depend on the kernels before.
      if (!isWanted && !lowering.omitted && !lowering.checkBounds)
        continue;
      BFLY_TRY(const Plan *plan, place(kernel, target));
      if (!isWanted)
        continue;
      const Progress progress("scheduling " + kernel.name);
      lowering.target = target;
      lowering.seed = settings.choiceFor(program, kernel, target).seed;
      variant.kernels.push_back(lower(*plan, lowering));
    }
  }
  return build;
}

Expected<std::string> Pipeline::emit(const Build &build, llvm::StringRef unproved) const {
  BFLY_TRY(std::string ir, emitIR(build));
  if (!unproved.empty() || settings.options.skipVerification) {
    session.warn("the code is not verified: " + (unproved.empty() ? "--no-verify" : unproved));
    return ir;
  }
  const Progress progress("proving the code");
  BFLY_TRY(auto verdicts, verify::verifyModule({ir, "the emitted IR"}));
  for (const Plan *plan : build.plans())
    BFLY_CHECK(requireProof(*plan->kernel, verdicts));
  return ir;
}

Expected<std::string> Pipeline::emitOrReplan(Build &build, llvm::StringRef unproved) {
  Expected<std::string> ir = emit(build, unproved);
  if (ir || !settings.options.strategies.empty())
    return ir;
  bool mended = false;
  for (Variant &variant : build.variants)
    for (LoweredKernel &lowered : variant.kernels)
      if (!isProved(build, *variant.target, lowered)) {
        if (!replan(build, *variant.target, lowered))
          return ir;
        mended = true;
      }
  if (!mended)
    return ir;
  llvm::consumeError(ir.takeError());
  return emit(build);
}

bool Pipeline::isProved(Build build, const Target &target, const LoweredKernel &lowered) const {
  build.variants = {{&target, {lowered}}};
  return !llvm::errorToBool(emit(build).takeError());
}

bool Pipeline::replan(const Build &build, const Target &target, LoweredKernel &lowered) {
  const Kernel &kernel = *lowered.plan->kernel;
  const auto strategies =
      llvm::expectedToOptional(planner.lastResorts(kernel, planOptions(&target)));
  for (const std::string &strategy : strategies.value_or(std::vector<std::string>())) {
    const std::optional<Plan *> plan = llvm::expectedToOptional(place(kernel, &target, strategy));
    if (!plan)
      continue;
    LoweredKernel other = lower(**plan, {settings.cpu, {}, false, &target});
    if (!isProved(build, target, other))
      continue;
    session.warn("the fastest " + target.name + " code for '" + kernel.name +
                 "' is not proved, so it has slower code that is; 'bfly report' shows that with "
                 "--strategy " +
                 kernel.name + ":" + strategy);
    lowered = std::move(other);
    return true;
  }
  return false;
}

} // namespace bfly
