// The report as text, for a terminal.

#include "report/Lines.h"
#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

/// The stages that compute anything. The levels of one run of a transform are together.
std::vector<std::vector<size_t>> gatherStages(const PlacedKernel &placed) {
  const std::vector<Stage> &stages = placed.network->stages;
  // Levels that turn back belong to another use of the same transform.
  auto continues = [&](size_t first, size_t next) {
    auto rises = [&](size_t to) { return stages[to].level > stages[to - 1].level; };
    return stages[first].kind == Stage::Level && stages[next].kind == Stage::Level &&
           stages[next].name == stages[first].name &&
           stages[next].level != stages[next - 1].level && rises(next) == rises(first + 1);
  };
  std::vector<std::vector<size_t>> groups;
  for (auto [index, range] : llvm::enumerate(placed.stageRanges()))
    if (!groups.empty() && groups.back().back() + 1 == index && continues(groups.back()[0], index))
      groups.back().push_back(index);
    else if (!range.empty())
      groups.push_back({index});
  return groups;
}

class TextWriter {
public:
  TextWriter(llvm::raw_ostream &os, const Report &report, const Kernel &kernel,
             const PlacedKernel &placed)
      : os(os), program(*placed.program), withWitnesses(report.withWitnesses), kernel(kernel),
        placed(placed), network(*placed.network) {}

  void writeMethods() {
    std::vector<llvm::StringRef> names;
    for (const MethodUse &use : methodsOf(placed))
      if (!llvm::is_contained(names, use.routine->name))
        names.emplace_back(use.routine->name);
    if (!names.empty())
      os << "  computed with " << llvm::join(names, ", ") << "\n";
  }

  void writeStages() {
    const std::vector<Interval> ranges = placed.stageRanges();
    const std::vector<int64_t> runs = countRunsByStage(placed);
    for (const std::vector<size_t> &group : gatherStages(placed)) {
      const size_t first = group[0];
      const Stage &stage = network.stages[first];
      std::vector<LevelColumn> levels;
      levels.reserve(group.size());
      for (const size_t index : group)
        levels.push_back({network.stages[index].level, ranges[index], runs[index]});
      if (stage.kind == Stage::Level)
        writeLevels(os, "level of " + stage.name, levels, program);
      else if (stage.kind != Stage::Input || runs[first] != 0)
        os << formatv("  {0}: excess {1:F2}, headroom {2:F2}, {3}\n", toString(stage),
                      excessOf(ranges[first], program.ring.q),
                      headroomOf(ranges[first], program.word, program.ring.q),
                      countOf(runs[first], "reduction"));
    }
  }

  void writeReductions(bool separately) {
    if (separately)
      for (const Reduction &reduction : placed.placement.reductions)
        writeGroup({&reduction});
    else
      for (const ReductionGroup &group : groupReductions(placed))
        writeGroup(group);
  }

private:
  /// All the figures are those of one reduction.
  void writeGroup(const ReductionGroup &group) {
    const Reduction &example = exampleOf(group);
    const Stage &stage = network.stages[network.nodes[example.node].stage];
    writeEntry(os, idsOf(group),
               formatv("{0} by {1}, at {2} [{3}]", countOf(countRuns(placed, group), "reduction"),
                       program.routines[example.reducer].name, toString(stage),
                       describeIndices(placed.indicesOf(group), 24))
                   .str());
    os.indent(11) << formatv("#{0}{1} takes {2} to {3}\n", example.id,
                             group.size() > 1 ? ", the widest," : "", toString(example.before),
                             toString(example.after));
    const llvm::StringRef need = example.witness && !withWitnesses
                                     ? "needed: --witness gives an input"
                                     : describeNeed(example);
    os.indent(11) << need << "\n";
    writeEntry(os, "",
               (example.isNeeded ? "without it, " : "") + describePlaceOfFault(example) +
                   example.reason);
    if (withWitnesses && example.witness)
      os << describeInputs(kernel, *example.witness, "           witness ");
  }

  llvm::raw_ostream &os;
  const Program &program;
  bool withWitnesses;
  /// The whole one, of which `placed` may be a phase.
  const Kernel &kernel;
  const PlacedKernel &placed;
  const Network &network;
};

void writeKernel(llvm::raw_ostream &os, const Report &report, const Plan &plan,
                 const Counts &counts, bool separately) {
  os << formatv("\nkernel {0}: a call runs {1}, {2}\n", plan.kernel->name,
                describeCall(plan, counts), describeQuality(plan));
  for (const auto &[label, text] : describeKernel(report, plan))
    writeEntry(os, label, text);
  for (auto [index, phase] : llvm::enumerate(plan.phases)) {
    const Program &own = *phase.placed.program;
    if (!plan.isDirect())
      os << formatv("  phase {0} of {1}, in {2}, where a signed word holds {3:F2} q\n", index + 1,
                    plan.phases.size(), toString(own.ring),
                    excessOf(own.word.signedRange(), own.ring.q));
    TextWriter writer(os, report, *plan.kernel, phase.placed);
    writer.writeStages();
    writer.writeReductions(separately);
    writer.writeMethods();
  }
  os << "  strategy: " << plan.strategy << "\n";
}

void writeRoutines(llvm::raw_ostream &os, llvm::ArrayRef<RoutineNote> notes) {
  os << (notes.empty() ? "" : "\nRoutines\n");
  for (const RoutineNote &note : notes) {
    os << formatv("  {0}: {1}\n", note.routine->name, describe(note));
    for (const llvm::StringRef line : llvm::split(note.routine->text, '\n'))
      os.indent(4) << line.rtrim() << "\n";
  }
}

void writeTranscript(llvm::raw_ostream &os, const PlacedKernel &placed,
                     const Transcript &transcript) {
  os << formatv(": peak excess {0}, which takes {1} bits with a sign, so a {2}-bit word\n",
                transcript.peak, transcript.bits, transcript.wordLength);
  const std::vector<Stage> &stages = placed.network->stages;
  for (const std::vector<size_t> &group : gatherStages(placed)) {
    const Stage &stage = stages[group[0]];
    if (stage.kind == Stage::Input)
      continue;
    const std::string label =
        stage.kind == Stage::Level
            ? formatv("{0}, levels {1}..{2}", stage.name, stage.level, stages[group.back()].level)
                  .str()
            : toString(stage);
    os << formatv("  excess in {0,-23}", label + ":");
    for (const size_t index : group)
      os << formatv(" {0,4}", transcript.excesses[index]);
    os << "\n";
  }
}

void writeTranscripts(llvm::raw_ostream &os, const Report &report) {
  os << formatv("{0}: {1}, in Scott's model.\nAn excess is the whole number E with value < E q. "
                "Inputs and products have 2, and only\nthe reductions that the program writes "
                "count.\n",
                report.program.name, toString(report.program.ring));
  for (const Plan *plan : report.kernels)
    for (const auto &[placed, buffers] : plan->phases) {
      os << "\n" << plan->kernel->name;
      if (!plan->isDirect())
        os << ", modulo " << placed.program->ring.q;
      writeTranscript(os, placed, *report.transcriptOf(placed));
    }
}

} // namespace

void writeText(llvm::raw_ostream &os, const Report &report, bool everyReduction) {
  if (!report.transcripts.empty())
    return writeTranscripts(os, report);
  const Program &program = report.program;
  std::string text;
  llvm::raw_string_ostream body(text);
  writeVerdict(body, report.verdict);
  body << formatv("\n{0}: {1}, {2}. A signed {3}-bit word holds {4:F2} q.\n", program.name,
                  toString(program.ring) + describeDefinitions(program), report.machine,
                  program.word.bits, excessOf(program.word.signedRange(), program.ring.q));
  for (auto [plan, counts] : llvm::zip(llvm::make_pointee_range(report.kernels), report.counts))
    writeKernel(body, report, plan, counts, everyReduction || report.withWitnesses);
  writeRoutines(body, report.routines);
  writeWithTerms(os, text);
}

} // namespace bfly
