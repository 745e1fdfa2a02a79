// `bfly report`: places the reductions, proves the code, gathers reasons and witnesses, and writes
// one form of the report.

#include "report/Report.h"

#include "excess/explain/Explain.h"
#include "excess/explain/Scott.h"
#include "excess/explain/Witness.h"
#include "report/html/Page.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"
#include "tool/Progress.h"
#include "tool/commands/Evidence.h"

#include <set>

namespace bfly {
namespace {

/// Each lower bound gets about a second, beyond any --search.
constexpr unsigned usualPatience = 10;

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

/// Scott's model knows only the reductions that the program writes.
void addTranscripts(Report &report, Pipeline &pipeline, Plan &plan) {
  for (Phase &phase : plan.phases) {
    PlacedKernel &placed = phase.placed;
    Ranges &ranges = pipeline.analysisOf(placed);
    explainReductions(ranges, placed.placement);
    report.transcripts[&placed] = scottTranscript(ranges.flow, placed.program->ring.q);
    llvm::erase_if(placed.placement.reductions, [&](const Reduction &reduction) {
      return reduction.link > 0 || !placed.network->nodes[reduction.node].written;
    });
  }
}

void addDetails(Report &report, Pipeline &pipeline, Plan &plan, const ReportOptions &options) {
  const bool seekWitnesses = options.witnesses || options.format != "json";
  const Progress progress("analysing " + plan.kernel->name);
  const Analysed analysed = pipeline.analysed(plan);
  for (auto [index, phase] : llvm::enumerate(plan.phases)) {
    PlacedKernel &placed = phase.placed;
    Ranges &ranges = *analysed.phases[index];
    explainReductions(ranges, placed.placement);
    if (options.format == "html")
      report.profiles[&placed] = profileOf(ranges, placed.program->ring.n);
    // The search takes time, so unless it is asked for, one reduction stands for its group.
    std::set<unsigned> examples;
    for (const ReductionGroup &group : groupReductions(placed))
      examples.insert(exampleOf(group).id);
    for (Reduction &reduction : placed.placement.reductions)
      if (seekWitnesses && (options.witnesses || examples.contains(reduction.id)))
        reduction.witness = findWitness(analysed, index, reduction);
  }
}

} // namespace

llvm::Error reportCommand(Session &session, const ReportOptions &options) {
  if (!llvm::is_contained({"text", "json", "html"}, options.format))
    return usageError("the format '" + options.format + "' is not supported",
                      "choose text, json or html");
  if (!options.code.empty())
    return reportCodeCommand(session, options);
  const bool scott = options.model == "scott";
  if (scott && (options.format == "html" || options.witnesses))
    return usageError("Scott's model has no exact ranges, which a web page and witnesses need",
                      "leave out --model scott");
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  BFLY_TRY(const auto wanted, pipeline->wantedKernels());
  const Settings &settings = pipeline->settings;
  PlanOptions planning = options.perCoefficient || scott
                             ? settings.perCoefficient()
                             : settings.planOptions(settings.chiefTarget());
  Report report{pipeline->program,
                {},
                {},
                planning.perCoefficient ? "scalar" : planning.target->name,
                options.witnesses};
  std::vector<Plan *> plans;
  // The kernels before a wanted one are placed too, since ids run through the whole file.
  for (const Kernel &kernel : llvm::ArrayRef(pipeline->program.kernels.data(), wanted.back() + 1)) {
    const bool isWanted = llvm::is_contained(wanted, &kernel);
    planning.patience.toBound = isWanted && !scott && options.search != 0U ? usualPatience : 0;
    BFLY_TRY(Plan * plan, pipeline->place(kernel, planning));
    if (isWanted)
      plans.push_back(plan);
  }
  const bool isForPeople = options.format != "json" && !scott;
  if (isForPeople)
    report.verdict = proveOwnCode(*pipeline, options, planning, plans);
  for (Plan *plan : plans) {
    report.kernels.push_back(plan);
    report.counts.push_back(lower(*plan, {planning.target}).counts());
    if (scott)
      addTranscripts(report, *pipeline, *plan);
    else
      addDetails(report, *pipeline, *plan, options);
  }
  if (isForPeople)
    report.routines = noteRoutines(report.kernels, *planning.target);

  std::string text;
  llvm::raw_string_ostream os(text);
  if (options.format == "json")
    writeJson(os, report);
  else if (options.format == "html")
    writeHtml(os, report, session.sources, pipeline->text);
  else
    writeText(os, report, options.everyReduction);
  return writeFiles({{options.output, text}}, session.inputs);
}

} // namespace bfly
