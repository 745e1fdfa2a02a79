// Each function takes one form of the program to the next, by calling the stages in order.

#include "tool/Pipeline.h"

#include "dsl/Parse.h"
#include "excess/explain/Explain.h"
#include "front/Elaborate.h"
#include "output/llvm/Contract.h"
#include "plan/Search.h"
#include "target/Cover.h"
#include "target/all/Targets.h"
#include "tool/Programs.h"
#include "tool/Progress.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using llvm::Error;
using llvm::Expected;

namespace bfly {
/// A routine of the program's own that no target could run is a mistake. One that only some can is
/// passed over on the others.
static Error requireSomeTarget(const Program &program) {
  for (const Routine &routine : program.routines) {
    auto isCovered = [&](const Architecture *architecture) {
      return !llvm::errorToBool(cover(routine, *architecture->standard).takeError());
    };
    // Words that are too narrow for any kernel serve only to try routines out.
    const bool hasKernels = defaultTarget().rowFor(WordOp::Add, program.word) != nullptr;
    if (hasKernels && !routine.fromPrelude && llvm::none_of(architectures(), isCovered))
      return cover(routine, defaultTarget()).takeError();
  }
  return Error::success();
}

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
  return open(session, std::move(settings), text);
}

Expected<std::unique_ptr<Pipeline>> Pipeline::open(Session &session, Settings settings,
                                                   llvm::StringRef text) {
  BFLY_TRY(const syntax::File file, readProgram(session, settings.options, text));
  BFLY_TRY(auto prelude, parsePrelude(session));
  BFLY_TRY(Program program, elaborate(*prelude, file));
  BFLY_CHECK(requireSomeTarget(program));
  BFLY_CHECK(settings.readTuning(session, program));

  auto pipeline =
      std::make_unique<Pipeline>(session, std::move(settings), prelude, std::move(program));
  pipeline->text = text;
  const Progress progress("checking the routines");
  BFLY_CHECK(pipeline->arithmetic.checkDefinitions());
  return pipeline;
}

Expected<Strategy> Pipeline::choose(const Kernel &kernel, const PlanOptions &options,
                                    llvm::StringRef spelled) {
  if (!spelled.empty() && !options.perCoefficient)
    return parseStrategy(spelled, kernel, moduli, options);
  BFLY_TRY(std::vector<Strategy> ranked, rankStrategies(kernel, moduli, options));
  return std::move(ranked.front());
}

Expected<Plan *> Pipeline::follow(const Kernel &kernel, const Strategy &strategy) {
  Plan &plan = plans.emplace_back(startPlan(kernel, strategy, moduli));
  // The analyses are found by the addresses of the phases.
  plan.phases.reserve(strategy.choices.size());
  for (auto [stages, choices] : llvm::zip(strategy.route->stages, strategy.choices)) {
    const Effort effort = stages.options.quick ? Effort::Estimate : Effort::Full;
    BFLY_TRY(const Networks networks, stages.layOut(choices));
    BFLY_TRY(Placed placed, stages.place(networks, choices, effort));
    for (Reduction &reduction : placed.kernel.placement.reductions)
      reduction.id = ++reductions;
    plan.phases.push_back({std::move(placed.kernel), stages.phase.buffers});
    analyses[&plan.phases.back().placed] = std::move(placed.ranges);
  }
  return &plan;
}

Expected<Plan *> Pipeline::place(const Kernel &kernel, const PlanOptions &options,
                                 llvm::StringRef spelled) {
  const Progress progress("placing the reductions of " + kernel.name);
  if (llvm::any_of(kernel.arrays(), [](const Argument &each) { return each.type.isPaired; }))
    return errorAt(
        kernel.loc,
        "bfly writes no code for a paired cache, and only verifies other code against it",
        "leave out 'paired', both in the kernel that makes the cache and in those that take it");
  BFLY_TRY(const Strategy strategy, choose(kernel, options, spelled));
  BFLY_TRY(Plan * plan, follow(kernel, strategy));
  for (const Phase &phase : plan->phases)
    if (kernel.byHand)
      BFLY_CHECK(requireNoAdditions(analysisOf(phase.placed), phase.placed.placement));
  return plan;
}

Expected<Plan *> Pipeline::place(const Kernel &kernel, const PlanOptions &options) {
  const TunedChoice choice = settings.choiceFor(program, kernel, options.vectorsOf(options.target));
  Expected<Plan *> plan = place(kernel, options, choice.strategy);
  if (plan || choice.strategy.empty() || !settings.options.strategies.empty())
    return plan;
  return errorAt({},
                 "the tuning file " + *settings.options.tuning +
                     " has a strategy that fails: " + llvm::toString(plan.takeError()),
                 "make it again with 'bfly tune', or leave out --tuning");
}

Analysed Pipeline::analysed(const Plan &plan) const {
  Analysed result{plan, {}, program};
  for (const Phase &phase : plan.phases)
    result.phases.push_back(&analysisOf(phase.placed));
  return result;
}

Expected<Build> Pipeline::build(llvm::ArrayRef<const Kernel *> kernels, const Probes &probes,
                                llvm::ArrayRef<Plan *> given) {
  Build build{&program, settings.cpu, {}};
  build.version = BFLY_VERSION;
  const bool isProbed = probes.omitted || probes.checkBounds;
  if (!settings.options.skipVerification && !isProbed)
    for (const Kernel *kernel : kernels)
      BFLY_CHECK(checkProvable(program, *kernel));

  for (const Target *target : settings.targets) {
    Variant &variant = build.variants.emplace_back(Variant{target, {}});
    for (const Kernel &kernel : llvm::ArrayRef(program.kernels.data(), kernels.back() + 1)) {
      const bool isWanted = llvm::is_contained(kernels, &kernel);
      // The ids of reductions run through the whole file, so they depend on the kernels before.
      if (!isWanted && !isProbed)
        continue;
      const bool isGiven = !given.empty() && target == &settings.chiefTarget();
      BFLY_TRY(const Plan *plan, isGiven ? Expected<Plan *>(given[variant.kernels.size()])
                                         : place(kernel, settings.planOptions(*target)));
      if (!isWanted)
        continue;
      const Progress progress("scheduling " + kernel.name);
      const uint64_t seed = settings.choiceFor(program, kernel, target).seed;
      variant.kernels.push_back(lower(*plan, {target, settings.cpu, probes, seed}));
    }
  }
  return build;
}

} // namespace bfly
