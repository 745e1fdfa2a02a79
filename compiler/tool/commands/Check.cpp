#include "excess/Audit.h"
#include "report/Findings.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"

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

/// The findings point into the plan, which is kept in `plans`.
llvm::Expected<KernelAudit> auditKernel(Pipeline &pipeline, const Kernel &kernel,
                                        std::deque<Plan> &plans) {
  KernelAudit result{&kernel, isPlacedByHand(pipeline.program, kernel), {}};
  if (!result.isAudited)
    return result;
  BFLY_TRY(plans.emplace_back(), pipeline.sketch(kernel, nullptr, ""));
  for (const Phase &phase : plans.back().phases)
    for (Finding &finding : audit(pipeline.planner.arithmeticOf(phase.placed), phase.placed))
      result.findings.emplace_back(std::move(finding), &phase.placed);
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
  std::deque<Plan> plans;
  for (const Kernel &kernel : pipeline->program.kernels) {
    BFLY_TRY(report.kernels.emplace_back(), auditKernel(*pipeline, kernel, plans));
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
