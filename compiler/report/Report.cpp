// What every form of the report shares: excesses, counts, and groups of like reductions.

#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

double excessOf(Interval range, int64_t q) {
  return range.empty() ? 0 : static_cast<double>(range.magnitude()) / static_cast<double>(q);
}

double headroomOf(Interval range, WordType word, int64_t q) {
  const Interval room = word.isSigned(range) ? word.signedRange() : word.unsignedRange();
  const int64_t above = room.hi - range.hi, below = range.lo < 0 ? range.lo - room.lo : above;
  return static_cast<double>(std::max<int64_t>(std::min(above, below), 0)) / static_cast<double>(q);
}

llvm::StringRef toString(Placement::Quality quality) {
  static constexpr llvm::StringLiteral names[] = {"plain", "by hand", "irredundant", "optimal"};
  return names[quality];
}

Placement::Quality qualityOf(const Plan &plan) {
  Placement::Quality weakest = Placement::Optimal;
  for (const Phase &phase : plan.phases)
    weakest = std::min(weakest, phase.placed.placement.quality);
  return weakest;
}

static int64_t sumOverPhases(const Plan &plan, int64_t Placement::*figure) {
  int64_t sum = 0;
  for (const Phase &phase : plan.phases)
    sum += phase.placed.placement.*figure;
  return sum;
}

int64_t costOf(const Plan &plan) { return sumOverPhases(plan, &Placement::cost); }

int64_t lowerBoundOf(const Plan &plan) { return sumOverPhases(plan, &Placement::lowerBound); }

std::string describeQuality(const Plan &plan) {
  const int64_t bound = lowerBoundOf(plan);
  // A bound that is far below the cost says more about the search than about the placement.
  if (qualityOf(plan) != Placement::Irredundant || 2 * bound < costOf(plan))
    return toString(qualityOf(plan)).str();
  const int64_t percent = llvm::divideCeilSigned(100 * (costOf(plan) - bound), bound);
  return "within " + std::to_string(percent) + "% of optimal";
}

Entries describeKernel(const Report &report, const Plan &plan) {
  Entries entries = describeContract(*plan.kernel, report.program.ring, report.verdict);
  if (qualityOf(plan) >= Placement::Irredundant && lowerBoundOf(plan) > 0)
    entries.emplace_back("cost", std::to_string(costOf(plan)) + ", with a lower bound of " +
                                     std::to_string(lowerBoundOf(plan)));
  return entries;
}

size_t countReductions(const Plan &plan) {
  size_t count = 0;
  for (const Phase &phase : plan.phases)
    count += phase.placed.placement.reductions.size();
  return count;
}

int64_t countRuns(const PlacedKernel &placed, llvm::ArrayRef<const Reduction *> reductions) {
  int64_t runs = 0;
  for (const Reduction *reduction : reductions)
    runs += placed.network->runs(reduction->node);
  return runs;
}

int64_t countRuns(const Plan &plan) {
  int64_t runs = 0;
  for (const Phase &phase : plan.phases)
    for (const Reduction &reduction : phase.placed.placement.reductions)
      runs += countRuns(phase.placed, &reduction);
  return runs;
}

std::vector<int64_t> countRunsByStage(const PlacedKernel &placed) {
  std::vector<int64_t> runs(placed.network->stages.size());
  for (const Reduction &reduction : placed.placement.reductions)
    runs[placed.network->nodes[reduction.node].stage] += countRuns(placed, &reduction);
  return runs;
}

std::string describeCall(const Plan &plan, const Counts &counts) {
  return countOf(counts.instructions(), "instruction") + ", with " +
         countOf(countRuns(plan), "reduction");
}

std::string describe(const RoutineNote &note) {
  return note.instructions ? countOf(*note.instructions, "instruction") : "a part of another";
}

std::vector<ReductionGroup> groupReductions(const PlacedKernel &placed) {
  auto placeOf = [&](const Reduction &reduction) {
    return std::pair(placed.network->nodes[reduction.node].stage, reduction.reducer);
  };
  std::vector<ReductionGroup> groups;
  for (const Reduction &reduction : placed.placement.reductions) {
    if (groups.empty() || placeOf(*groups.back()[0]) != placeOf(reduction))
      groups.emplace_back();
    groups.back().push_back(&reduction);
  }
  return groups;
}

std::string idsOf(const ReductionGroup &group) {
  return "#" + std::to_string(group[0]->id) +
         (group.size() > 1 ? "-" + std::to_string(group.back()->id) : "");
}

const Reduction &exampleOf(const ReductionGroup &group) {
  return **llvm::max_element(group, [](const Reduction *a, const Reduction *b) {
    return a->before.size() < b->before.size();
  });
}

llvm::StringRef describeNeed(const Reduction &reduction) {
  return reduction.witness    ? "needed: here is an input"
         : reduction.isNeeded ? "needed by the bound"
                              : "not shown to be needed";
}

std::string describePlaceOfFault(const Reduction &reduction) {
  return reduction.failingIndex ? "at index " + std::to_string(*reduction.failingIndex) + ", " : "";
}

std::vector<MethodUse> methodsOf(const PlacedKernel &placed) {
  std::vector<MethodUse> uses;
  uses.reserve(placed.program->routines.size());
  for (const Routine &routine : placed.program->routines)
    uses.push_back({&routine});
  for (auto [id, method] : llvm::enumerate(placed.placement.nodeMethods))
    if (method)
      uses[method->routine].words += placed.network->words(id);
  llvm::erase_if(uses, [](const MethodUse &use) { return use.words == 0; });
  llvm::sort(uses, [](const MethodUse &a, const MethodUse &b) {
    return std::tuple(a.routine->kind, -a.words, a.routine) <
           std::tuple(b.routine->kind, -b.words, b.routine);
  });
  return uses;
}

std::string describeType(llvm::StringRef name, const Type &type) {
  std::string text = name.str();
  for (unsigned extent : type.shape)
    text += "[" + std::to_string(extent) + "]";
  if (type.compressed)
    text += (text.empty() ? "compressed " : " compressed ") + std::to_string(type.compressed);
  else
    text += (text.empty() ? "" : " in ") + toString(type.range);
  if (type.form != Type::Plain)
    text += type.form == Type::Cache ? " cache" : " with companions";
  return text + (type.packed ? " packed " + std::to_string(type.packed) : "");
}

std::string describeResults(const Kernel &kernel) {
  if (kernel.results.size() == 1)
    return describeType("", kernel.results[0].type);
  std::vector<std::string> parts;
  parts.reserve(kernel.results.size());
  for (const auto &[name, type] : kernel.results)
    parts.push_back(describeType(name, type));
  return "(" + llvm::join(parts, ", ") + ")";
}

std::string describeDefinitions(const Program &program) {
  std::string text;
  for (const auto &[name, value] : program.definitions)
    text += ", " + name + " = " + toString(value);
  return text;
}

std::string describeIndices(llvm::ArrayRef<unsigned> indices, size_t width) {
  std::string text;
  while (!indices.empty()) {
    size_t run = 1;
    while (run < indices.size() && indices[run] == indices[0] + run)
      ++run;
    std::string part = std::to_string(indices[0]);
    if (run > 1)
      part += "-" + std::to_string(indices[run - 1]);
    if (!text.empty() && text.size() + part.size() > width)
      return text + ", ...";
    text += (text.empty() ? "" : ", ") + part;
    indices = indices.drop_front(run);
  }
  return text;
}

std::string describeInputs(const Kernel &kernel, const Inputs &inputs, llvm::StringRef indent) {
  std::string text;
  llvm::raw_string_ostream os(text);
  for (auto [argument, words] : llvm::zip(kernel.arguments, inputs)) {
    os << indent << argument.name << " = ";
    llvm::interleave(words, os, " ");
    os << "\n";
  }
  return text;
}

std::string countOf(int64_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

} // namespace bfly
