#include "report/Report.h"

#include "excess/Place.h"
#include "excess/Witness.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"

namespace bfly {

llvm::Error reportCommand(Session &session, const ReportOptions &options) {
  if (options.format != "text" && options.format != "json")
    return usageError("the format '" + options.format + "' is not supported",
                      "choose text or json");
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  llvm::ArrayRef<Kernel> wanted = pipeline->program.kernels;
  if (options.kernel) {
    // Those before it are placed even so, since ids run through the whole file.
    BFLY_TRY(const Kernel *kernel, pipeline->findKernel(*options.kernel));
    wanted = {wanted.begin(), kernel + 1};
  }
  BFLY_CHECK(pipeline->placeAll(wanted, options.perCoefficient ? Pipeline::Machine::Scalar
                                                               : Pipeline::Machine::Vector));
  if (options.kernel)
    pipeline->kernels.erase(pipeline->kernels.begin(), pipeline->kernels.end() - 1);
  for (Plan &plan : pipeline->kernels) {
    if (!options.witnesses || !plan.isDirect())
      continue;
    PlacedKernel &placed = plan.phases[0].placed;
    std::unique_ptr<Ranges> ranges = analyse(pipeline->planner.arithmeticOf(placed), placed);
    for (Reduction &reduction : placed.placement.reductions)
      reduction.witness = findWitness(*ranges, reduction);
  }

  Report report{pipeline->program,
                pipeline->kernels,
                {},
                options.perCoefficient ? "scalar" : pipeline->target.name,
                options.witnesses};
  for (const Plan &plan : pipeline->kernels)
    report.counts.push_back(lower(plan, {}).counts());
  std::string text;
  llvm::raw_string_ostream os(text);
  if (options.format == "json")
    writeJson(os, report);
  else
    writeText(os, report, options.everyReduction);
  return writeFiles({{options.output, text}}, options.file);
}

} // namespace bfly
