// `bfly check`: proves a program's routines, and audits the reductions that it writes.

#include "excess/explain/Audit.h"
#include "excess/explain/Explain.h"
#include "report/Findings.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"
#include "tool/Progress.h"
#include "tool/commands/Commands.h"

namespace bfly {
namespace {

bool writesReductions(const Program &program, const TransformStep &step) {
  return step.kind == TransformStep::Reduce ||
         (step.kind == TransformStep::Level && !program.butterflies[step.butterfly].isPlain());
}

bool isPlacedByHand(const Program &program, const Kernel &kernel) {
  bool found = kernel.byHand || kernel.contains(RingExpr::Reduce);
  kernel.forEachExpr([&](const RingExpr &expr) {
    if (expr.transform)
      for (const TransformStep &step : expr.transform->steps)
        found |= writesReductions(program, step);
  });
  return found;
}

llvm::Expected<KernelAudit> auditKernel(Pipeline &pipeline, const Kernel &kernel) {
  KernelAudit result{&kernel, isPlacedByHand(pipeline.program, kernel), {}};
  if (!result.isAudited)
    return result;
  const Progress progress("placing the reductions of " + kernel.name);
  BFLY_TRY(const Strategy strategy, pipeline.choose(kernel, pipeline.settings.perCoefficient()));
  BFLY_TRY(Plan * plan, pipeline.follow(kernel, strategy));
  const Analysed analysed = pipeline.analysed(*plan);
  for (auto [index, phase] : llvm::enumerate(plan->phases)) {
    explainReductions(*analysed.phases[index], phase.placed.placement);
    for (Finding &finding : audit(analysed, index))
      result.findings.emplace_back(std::move(finding), &phase.placed);
  }
  return result;
}

llvm::Error missingReductions(const CheckReport &report) {
  llvm::Error errors = llvm::Error::success();
  for (const KernelAudit &audit : report.kernels)
    for (const auto &[finding, placed] : audit.findings)
      if (finding.kind == Finding::Missing)
        errors = llvm::joinErrors(std::move(errors), llvm::make_error<SourceError>(describe(
                                                         finding, *placed, report.inFull)));
  return errors;
}

} // namespace

llvm::Error checkCommand(Session &session, const CheckOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  CheckReport report{pipeline->program, session.sources, options.all, {}, {}};
  for (auto [id, routine] : llvm::enumerate(pipeline->program.routines))
    if (!routine.fromPrelude) {
      BFLY_TRY(report.routines.emplace_back(), pipeline->arithmetic.derive(id, true));
    }
  for (const Kernel &kernel : pipeline->program.kernels) {
    BFLY_TRY(report.kernels.emplace_back(), auditKernel(*pipeline, kernel));
  }

  std::string text;
  llvm::raw_string_ostream os(text);
  if (options.format == "json")
    writeJson(os, report);
  else
    writeText(os, report);
  BFLY_CHECK(writeFiles({{"-", text}}, {}));
  return missingReductions(report);
}

} // namespace bfly
