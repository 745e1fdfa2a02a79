// The report on machine code as one web page.

#include "report/html/Chart.h"
#include "report/html/Frame.h"
#include "report/html/Page.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

using html::escape;

void writeReductions(llvm::raw_ostream &os, const CodeReport::Function &function) {
  if (function.reductions.empty()) {
    os << "<p class=none>It has no reduction.</p>\n";
    return;
  }
  os << "<table class=reductions><tr><th>Id<th>Reduction<th>Range<th>Need<th>Last instruction\n";
  for (const CodeReport::Reduction &each : function.reductions)
    os << formatv("<tr id=r{0} data-group={0}><td><a href='#r{0}'>#{0}</a><td>after {1}<small>{2}: "
                  "{3}</small>"
                  "<td class=range>{4}<small>&rarr; {5}</small><td><p data-id={0} "
                  "data-reducer='{6}' data-lead=''>{7}</p>"
                  "<td>{6}<small><code>{8}</code></small>\n",
                  each.id, escape(function.stages[each.stage].name),
                  countOf(each.indices.size(), "coefficient"), describeIndices(each.indices, 20),
                  toString(each.before), toString(each.after), escape(each.address),
                  escape(describeNeed(each)), escape(each.instruction));
  os << "</table>\n";
}

void writeFunction(llvm::raw_ostream &os, const CodeReport::Function &function,
                   const CodeReport &report) {
  const Program &program = report.program;
  const Kernel &kernel = *function.kernel;
  os << formatv("<section id='kernel-{0}'><h2>{0} <code>{1}</code></h2>\n<ul "
                "class=facts><li>{2}<li>its code has {3}, {4} needless<li>output {5}</ul>\n",
                escape(kernel.name), html::signatureOf(kernel), escape(kernel.symbol),
                countOf(function.reductions.size(), "reduction"), function.countNeedless(),
                describeOutput(function));
  html::writeEntries(os, describeContract(kernel, program.ring, report.verdict), "contract");
  std::vector<html::ChartRow> rows;
  rows.reserve(function.stages.size());
  for (const CodeReport::Stage &stage : function.stages)
    rows.push_back({stage.name, rows.size() == 1 || rows.size() + 1 == function.stages.size(),
                    stage.range, stage.cells, function.countAfter(rows.size())});
  for (const CodeReport::Reduction &each : function.reductions)
    rows[each.stage].marks.push_back({each.id, each.id, each.indices});
  html::writeChart(os, rows, program.word, program.ring.q);
  writeReductions(os, function);
  os << "</section>\n";
}

} // namespace

void writeHtml(llvm::raw_ostream &os, const CodeReport &report, llvm::StringRef programText) {
  const auto kernels = llvm::map_range(
      report.functions, [](const CodeReport::Function &each) { return each.kernel; });
  std::string text;
  llvm::raw_string_ostream body(text);
  for (const CodeReport::Function &function : report.functions)
    writeFunction(body, function, report);
  html::writePage(os,
                  {report.program,
                   {kernels.begin(), kernels.end()},
                   "machine code",
                   report.verdict,
                   programText},
                  text);
}

} // namespace bfly
