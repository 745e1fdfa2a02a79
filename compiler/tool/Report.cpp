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
  BFLY_CHECK(pipeline->placeAll(options.perCoefficient ? Pipeline::Machine::Scalar
                                                       : Pipeline::Machine::Vector));
  // Every kernel is placed even so, since ids run through the whole file.
  if (options.kernel) {
    BFLY_TRY(size_t index, pipeline->findKernel(*options.kernel));
    pipeline->kernels = {std::move(pipeline->kernels[index])};
  }
  for (Plan &plan : pipeline->kernels) {
    if (!options.witnesses || !plan.isDirect())
      continue;
    PlacedKernel &placed = plan.phases[0].placed;
    std::unique_ptr<Ranges> ranges = analyse(pipeline->arithmetic, placed);
    for (Reduction &reduction : placed.placement.reductions)
      reduction.witness = findWitness(*ranges, reduction);
  }

  Report report{pipeline->program,
                pipeline->kernels,
                {},
                options.perCoefficient ? "scalar" : pipeline->target.name,
                options.witnesses};
  for (const LoweredKernel &code : pipeline->lowerAll())
    report.counts.push_back(code.counts());
  std::string text;
  llvm::raw_string_ostream os(text);
  if (options.format == "json")
    writeJson(os, report);
  else
    writeText(os, report, options.everyReduction);
  return writeFiles({{options.output, text}}, options.file);
}

} // namespace bfly
