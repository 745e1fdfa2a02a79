#include "report/Report.h"

#include "excess/Place.h"
#include "excess/Witness.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"

namespace bfly {
namespace {

Profile profileOf(const Ranges &ranges, size_t width) {
  const Network &network = ranges.network;
  for (const Node &node : network.nodes)
    for (unsigned index : node.indices)
      width = std::max<size_t>(width, index + 1);
  Profile profile(network.stages.size(), std::vector(width, Interval::none()));
  for (auto [id, node] : llvm::enumerate(network.nodes)) {
    if (node.kind == Node::Store)
      continue;
    // In a uniform pass, one element stands for every index.
    const unsigned elements = ranges.flow.elements(id);
    for (auto [element, index] : llvm::enumerate(node.indices)) {
      Interval &cell = profile[node.stage][index];
      cell = hull(cell, ranges.before({NodeId(id), unsigned(element % elements)}));
    }
  }
  return profile;
}

} // namespace

llvm::Error reportCommand(Session &session, const ReportOptions &options) {
  if (!llvm::is_contained({"text", "json", "html"}, options.format))
    return usageError("the format '" + options.format + "' is not supported",
                      "choose text, json or html");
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
  for (const Plan &plan : pipeline->kernels)
    for (const auto &[placed, buffers] : plan.phases)
      if (options.format == "html")
        report.profiles[&placed] = profileOf(
            *analyse(pipeline->planner.arithmeticOf(placed), placed), placed.program->ring.n);
  std::string text;
  llvm::raw_string_ostream os(text);
  if (options.format == "json")
    writeJson(os, report);
  else if (options.format == "html")
    writeHtml(os, report, session.sources, pipeline->text);
  else
    writeText(os, report, options.everyReduction);
  return writeFiles({{options.output, text}}, options.file);
}

} // namespace bfly
