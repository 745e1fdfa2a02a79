// The report as one web page. It reads in full without its script, which only adds the tooltips.

#include "report/html/Page.h"

#include "report/html/Chart.h"
#include "report/html/Frame.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

using html::escape;
using html::signatureOf;
using html::typeset;

constexpr size_t longestExcerpt = 120;

/// The greatest share of its word that any stage takes, whether it is read signed or unsigned.
double fullness(const Plan &plan) {
  double fullest = 0;
  for (const Phase &phase : plan.phases)
    for (Interval range : phase.placed.stageRanges()) {
      const WordType word = phase.placed.program->word;
      const Interval room = word.isSigned(range) ? word.signedRange() : word.unsignedRange();
      fullest = std::max(fullest, excessOf(range, room.magnitude()));
    }
  return fullest;
}

std::vector<html::ChartRow> rowsOf(const PlacedKernel &placed, const Profile &profile) {
  const std::vector<Stage> &stages = placed.network->stages;
  const std::vector<int64_t> runs = countRunsByStage(placed);
  std::vector<html::ChartRow> rows;
  for (const auto &[index, stage, range] : llvm::enumerate(stages, placed.stageRanges())) {
    const bool opens = index != 0 && (stages[index - 1].kind != stage.kind ||
                                      stages[index - 1].name != stage.name);
    rows.push_back({toString(stage), opens, range, profile[index], runs[index]});
  }
  for (const ReductionGroup &group : groupReductions(placed))
    for (const Reduction *reduction : group)
      rows[placed.network->nodes[reduction->node].stage].marks.push_back(
          {reduction->id, group[0]->id, placed.indicesOf(reduction)});
  return rows;
}

class Page {
public:
  Page(llvm::raw_ostream &os, const Report &report, const Sources &sources, llvm::StringRef text)
      : os(os), report(report), sources(sources), text(text) {}

  void write() {
    writeOverview();
    for (auto [plan, counts] : llvm::zip(llvm::make_pointee_range(report.kernels), report.counts))
      writeKernel(plan, counts);
    writeRoutines();
  }

private:
  void writeOverview() {
    if (report.kernels.size() == 1)
      return;
    os << "<section><table class=overview><caption>What one call "
          "runs</caption><tr><th>Kernel<th>Ranges<th class=n>Instructions"
          "<th class=n>Multiplies<th class=n>Reductions<th class=n>Fullest word<th>Placement\n";
    for (auto [plan, counts] : llvm::zip(llvm::make_pointee_range(report.kernels), report.counts))
      os << formatv("<tr><td><a href='#kernel-{0}'>{0}</a><td><code>{1}</code><td class=n>{2}"
                    "<td class=n>{3}<td class=n>{4}<td class=n>{5:P0}<td>{6}\n",
                    escape(plan.kernel->name), signatureOf(*plan.kernel), counts.instructions(),
                    counts.multiplies, countRuns(plan), fullness(plan), describeQuality(plan));
    os << "</table></section>\n";
  }

  void writeKernel(const Plan &plan, const Counts &counts) {
    const Kernel &kernel = *plan.kernel;
    os << formatv("<section id='kernel-{0}'><h2>{0} <code>{1}</code></h2>\n<ul class=facts>",
                  escape(kernel.name), signatureOf(kernel));
    for (const std::string &fact : {"a call runs " + describeCall(plan, counts),
                                    describeQuality(plan), "strategy " + plan.strategy})
      os << "<li>" << escape(fact);
    os << "</ul>\n";
    html::writeEntries(os, describeKernel(report, plan), "contract");

    for (auto [index, phase] : llvm::enumerate(plan.phases)) {
      const PlacedKernel &placed = phase.placed;
      if (!plan.isDirect())
        os << formatv("<h3>Phase {0} of {1}, in {2}</h3>\n", index + 1, plan.phases.size(),
                      typeset(placed.program->ring));
      html::writeChart(os, rowsOf(placed, report.profiles.at(&placed)), placed.program->word,
                       placed.program->ring.q);
      writeReductions(kernel, placed);
      writeMethods(placed);
    }
    os << "</section>\n";
  }

  void writeReductions(const Kernel &kernel, const PlacedKernel &placed) {
    if (placed.placement.reductions.empty()) {
      os << "<p class=none>No reduction is needed.</p>\n";
      return;
    }
    os << "<table class='reductions own'><tr><th>Id<th>Reduction<th>Why<th>Source\n";
    for (const ReductionGroup &group : groupReductions(placed))
      writeGroup(kernel, placed, group);
    os << "</table>\n";
  }

  void writeGroup(const Kernel &kernel, const PlacedKernel &placed, const ReductionGroup &group) {
    const Reduction &first = *group[0];
    const Node &node = placed.network->nodes[first.node];
    const std::string reducer = escape(placed.program->routines[first.reducer].name);
    const std::vector<unsigned> indices = placed.indicesOf(group);
    os << formatv("<tr id=r{0} data-group={0}><td><a href='#r{0}'>{1}</a><td>{2} by "
                  "<a href='#routine-{3}'><b>{3}</b></a>, at {4}<small>[{5}]</small><td>",
                  first.id, idsOf(group), countOf(countRuns(placed, group), "reduction"), reducer,
                  escape(toString(placed.network->stages[node.stage])),
                  describeIndices(indices, 24));
    const Reduction &example = exampleOf(group);
    writeReason(kernel, example, reducer);
    if (group.size() > 1)
      os << formatv("<details><summary>{0} more</summary>", group.size() - 1);
    for (const Reduction *reduction : group)
      if (reduction != &example)
        writeReason(kernel, *reduction, reducer);
    os << (group.size() > 1 ? "</details><td>" : "<td>");
    writeLine(node.loc.isValid() ? node.loc : placed.kernel->loc);
    os << "\n";
  }

  void writeReason(const Kernel &kernel, const Reduction &reduction, llvm::StringRef reducer) {
    const std::string lead =
        (reduction.isNeeded ? "Without it, " : "") + describePlaceOfFault(reduction);
    os << formatv("<div class=reason>#{0} takes {1} to {2}. {3}<p data-id={0} data-reducer='{4}' "
                  "data-lead='{3}'>{5}</p>",
                  reduction.id, toString(reduction.before), toString(reduction.after), lead,
                  reducer, escape(reduction.reason));
    if (reduction.witness)
      os << formatv("<details><summary>{0}</summary><pre>{1}</pre></details></div>",
                    describeNeed(reduction),
                    escape(describeInputs(kernel, *reduction.witness, "")));
    else
      os << "<small>" << describeNeed(reduction) << "</small></div>";
  }

  void writeMethods(const PlacedKernel &placed) {
    const std::vector<MethodUse> uses = methodsOf(placed);
    if (uses.empty())
      return;
    os << "<p class=none>Computed with ";
    llvm::interleaveComma(uses, os, [&](const MethodUse &use) {
      os << formatv("<a href='#routine-{0}'>{0}</a>", escape(use.routine->name));
    });
    os << ".</p>\n";
  }

  void writeRoutines() {
    if (report.routines.empty())
      return;
    os << "<section><h2>Routines</h2>\n<table class=routines>";
    for (const RoutineNote &note : report.routines)
      os << formatv("<tr id='routine-{0}'><td><b>{0}</b><small>{1}</small><td><pre>{2}</pre>\n",
                    escape(note.routine->name), describe(note), escape(note.routine->text));
    os << "</table></section>\n";
  }

  void writeLine(llvm::SMLoc loc) {
    if (!loc.isValid())
      return;
    if (text.begin() <= loc.getPointer() && loc.getPointer() <= text.end())
      os << formatv("<a href='#line-{0}'>line {0}</a>", sources.line(loc));
    else
      os << escape(sources.position(loc));
    const llvm::StringRef line = sources.lineText(loc).trim();
    os << "<small><code>" << escape(line.take_front(longestExcerpt))
       << (line.size() > longestExcerpt ? "..." : "") << "</code></small>";
  }

  llvm::raw_ostream &os;
  const Report &report;
  const Sources &sources;
  llvm::StringRef text;
};

} // namespace

void writeHtml(llvm::raw_ostream &os, const Report &report, const Sources &sources,
               llvm::StringRef programText) {
  std::string text;
  llvm::raw_string_ostream body(text);
  Page(body, report, sources, programText).write();
  const auto kernels =
      llvm::map_range(report.kernels, [](const Plan *plan) { return plan->kernel; });
  html::writePage(os,
                  {report.program,
                   {kernels.begin(), kernels.end()},
                   report.machine,
                   report.verdict,
                   programText},
                  text);
}

} // namespace bfly
