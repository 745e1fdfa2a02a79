// The report on machine code, as text and as JSON.

#include "report/CodeReport.h"

#include "report/JsonRange.h"
#include "report/Lines.h"
#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using llvm::formatv;

namespace bfly {
namespace {

constexpr int codeSchema = 1;
constexpr size_t maxAddresses = 8;

void writeGroup(llvm::raw_ostream &os, const CodeReport::Function &function,
                llvm::ArrayRef<CodeReport::Reduction> group) {
  const CodeReport::Reduction &first = group[0];
  std::vector<unsigned> indices;
  std::string addresses = first.address;
  for (const CodeReport::Reduction &reduction : group) {
    llvm::append_range(indices, reduction.indices);
    // Addresses from one label name it once.
    const auto [label, offset] = llvm::StringRef(reduction.address).rsplit('+');
    if (const size_t position = &reduction - &first; position == maxAddresses)
      addresses += ", ...";
    else if (position != 0 && position < maxAddresses)
      addresses += label == llvm::StringRef(first.address).rsplit('+').first
                       ? ", +" + offset.str()
                       : ", " + reduction.address;
  }
  llvm::sort(indices);
  indices.erase(llvm::unique(indices), indices.end());
  const std::string ids = "#" + std::to_string(first.id) +
                          (group.size() > 1 ? "-" + std::to_string(group.back().id) : "");
  os << formatv("  {0,-8} after {1} [{2}]\n", ids, function.stages[first.stage].name,
                describeIndices(indices, 24));
  os.indent(11) << "at " << addresses << "\n";
  os.indent(11) << formatv("#{0} takes {1} to {2}\n", first.id, toString(first.before),
                           toString(first.after));
  os.indent(11) << describeNeed(first) << "\n";
}

void writeFunction(llvm::raw_ostream &os, const CodeReport &report,
                   const CodeReport::Function &function, bool everyReduction) {
  os << formatv("\n{0}: its code has {1}, {2} needless\n", function.kernel->symbol,
                countOf(function.reductions.size(), "reduction"), function.countNeedless());
  for (const auto &[label, text] :
       describeContract(*function.kernel, report.program.ring, report.verdict))
    writeEntry(os, label, text);
  writeEntry(os, "range", describeOutput(function));
  std::vector<LevelColumn> levels;
  for (unsigned index = 1; index + 1 < function.stages.size(); ++index)
    levels.push_back({function.stages[index].level.value_or(index), function.stages[index].range,
                      function.countAfter(index)});
  if (!levels.empty())
    writeLevels(os, function.stages[1].level ? "level" : "step", levels, report.program);
  for (llvm::ArrayRef<CodeReport::Reduction> rest = function.reductions; !rest.empty();) {
    const auto group = everyReduction
                           ? rest.take_front()
                           : rest.take_while([&](const CodeReport::Reduction &next) {
                               return next.stage == rest[0].stage && next.need == rest[0].need;
                             });
    writeGroup(os, function, group);
    rest = rest.drop_front(group.size());
  }
}

/// A symbol's name may be any bytes.
std::string asText(const std::string &bytes) {
  return llvm::json::isUTF8(bytes) ? bytes : llvm::json::fixUTF8(bytes);
}

llvm::json::Object toJson(const CodeReport::Function &function, int64_t q) {
  static constexpr const char *needs[] = {"needed", "needless", "needless alone", "untried"};
  llvm::json::Array levels, others, reductions, inputs;
  for (const Argument &argument : function.kernel->arguments)
    inputs.push_back(
        llvm::json::Object{{"name", argument.name}, {"range", toJson(argument.type.range)}});
  for (const CodeReport::Stage &stage : function.stages)
    if (!stage.range.empty())
      (stage.level ? levels : others)
          .push_back(llvm::json::Object{{"level", stage.level},
                                        {"stage", stage.name},
                                        {"range", toJson(stage.range)},
                                        {"excess", excessOf(stage.range, q)}});
  int64_t words = 0;
  for (const CodeReport::Reduction &each : function.reductions) {
    const CodeReport::Stage &stage = function.stages[each.stage];
    words += each.words;
    reductions.push_back(llvm::json::Object{{"id", each.id},
                                            {"address", asText(each.address)},
                                            {"instruction", asText(each.instruction)},
                                            {"level", stage.level},
                                            {"stage", stage.name},
                                            {"before", toJson(each.before)},
                                            {"after", toJson(each.after)},
                                            {"coefficients", each.words},
                                            {"indices", describeIndices(each.indices, SIZE_MAX)},
                                            {"need", needs[unsigned(each.need)]},
                                            {"needless", each.need == CodeReport::Need::Needless},
                                            {"reason", asText(describeNeed(each))}});
  }
  return llvm::json::Object{
      {"name", function.kernel->name},
      {"symbol", function.kernel->symbol},
      {"function", describeFunction(*function.kernel)},
      {"inputs", std::move(inputs)},
      {"output",
       llvm::json::Object{{"range", toJson(function.kernel->results[0].type.range)},
                          {"proved", toJson(function.stages.back().range)},
                          {"reached", function.reached ? toJson(*function.reached) : nullptr}}},
      {"levels", std::move(levels)},
      {"other_stages", std::move(others)},
      {"reductions", std::move(reductions)},
      {"counts", llvm::json::Object{{"reductions", function.reductions.size()},
                                    {"coefficients_reduced", words},
                                    {"needless", function.countNeedless()}}}};
}

} // namespace

size_t CodeReport::Function::countNeedless() const {
  return llvm::count_if(reductions,
                        [](const Reduction &each) { return each.need == Need::Needless; });
}

int64_t CodeReport::Function::countAfter(size_t stage) const {
  return llvm::count_if(reductions, [&](const Reduction &each) { return each.stage == stage; });
}

std::string describeNeed(const CodeReport::Reduction &reduction) {
  switch (reduction.need) {
  case CodeReport::Need::Needed:
    return "needed by the bound: without it, " + reduction.reason;
  case CodeReport::Need::Needless:
    return "needless";
  case CodeReport::Need::NeedlessAlone:
    return "could go, but only if the needless ones stay";
  case CodeReport::Need::Untried:
    return "not tested, since the code is too large to prove again for each";
  }
  llvm_unreachable("unknown need");
}

std::string describeOutput(const CodeReport::Function &function) {
  return "stated " + toString(function.kernel->results[0].type.range) + ", proved " +
         toString(function.stages.back().range) +
         (function.reached ? ", reached " + toString(*function.reached) : "");
}

void writeText(llvm::raw_ostream &os, const CodeReport &report, bool everyReduction) {
  const Program &program = report.program;
  std::string text;
  llvm::raw_string_ostream body(text);
  writeVerdict(body, report.verdict);
  body << formatv("\nMachine code for {0}. A signed {1}-bit word holds {2:F2} q.\n",
                  toString(program.ring), program.word.bits,
                  excessOf(program.word.signedRange(), program.ring.q));
  for (const CodeReport::Function &function : report.functions)
    writeFunction(body, report, function, everyReduction);
  writeWithTerms(os, text);
}

void writeJson(llvm::raw_ostream &os, const CodeReport &report) {
  const Program &program = report.program;
  llvm::json::Array kernels;
  for (const CodeReport::Function &function : report.functions)
    kernels.push_back(toJson(function, program.ring.q));
  os << formatv("{0:2}\n",
                llvm::json::Value(llvm::json::Object{{"schema", codeSchema},
                                                     {"name", program.name},
                                                     {"ring", toString(program.ring.kind)},
                                                     {"q", program.ring.q},
                                                     {"n", program.ring.n},
                                                     {"bits", program.word.bits},
                                                     {"target", "code"},
                                                     {"model", "exact"},
                                                     {"kernels", std::move(kernels)}}));
}

} // namespace bfly
