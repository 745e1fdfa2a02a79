#include "excess/Audit.h"
#include "report/Report.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly {
namespace {

bool writesReductions(const Program &program, const TransformStep &step) {
  return step.kind == TransformStep::Reduce || !program.butterflies[step.butterfly].isPlain();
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

} // namespace

llvm::Error checkCommand(Session &session, const CheckOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  std::string text;
  llvm::raw_string_ostream os(text);
  for (auto [id, routine] : llvm::enumerate(pipeline->program.routines))
    if (!routine.fromPrelude) {
      BFLY_TRY(std::string derived, pipeline->arithmetic.describe(id));
      os << toString(routine.kind) << " " << routine.name << ": " << derived << "\n";
    }
  llvm::Error errors = llvm::Error::success();
  for (const Kernel &kernel : pipeline->program.kernels) {
    if (!isPlacedByHand(pipeline->program, kernel)) {
      os << kernel.name << ": placed by the compiler, so there is nothing to audit\n";
      continue;
    }
    llvm::Expected<Plan> plan = pipeline->sketch(kernel, nullptr, "");
    if (!plan)
      return llvm::joinErrors(std::move(errors), plan.takeError());
    const PlacedKernel *placed = &plan->phases[0].placed;
    std::vector<Finding> findings = audit(pipeline->arithmetic, *placed);
    auto count = [&](Finding::Kind kind) {
      return llvm::count_if(findings, [&](const Finding &f) { return f.kind == kind; });
    };
    os << llvm::formatv("{0}: {1} missing, {2} needless, {3} right\n", kernel.name,
                        count(Finding::Missing), count(Finding::Needless), count(Finding::Right));
    for (const Finding &finding : findings) {
      Diagnostic diagnostic = describe(finding, pipeline->program, *placed);
      os << "  line " << session.sources.line(finding.loc) << ": " << diagnostic.message << "\n";
      if (finding.kind != Finding::Missing)
        continue;
      os << (finding.witness ? describeInputs(kernel, *finding.witness, "    fails for ")
                             : "    no failing input found: only the bound asks for it\n");
      errors = llvm::joinErrors(std::move(errors), llvm::make_error<SourceError>(diagnostic));
    }
  }
  return llvm::joinErrors(writeFiles({{"-", text}}, {}), std::move(errors));
}

} // namespace bfly
