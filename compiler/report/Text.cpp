// The report as text, for a terminal.

#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

class TextWriter {
public:
  TextWriter(llvm::raw_ostream &os, const Report &report, const PlacedKernel &placed)
      : os(os), program(*placed.program), withWitnesses(report.withWitnesses),
        transcript(report.transcriptOf(placed)), placed(placed), network(*placed.network) {}

  void writeMethods() {
    const std::vector<MethodUse> uses = methodsOf(placed);
    if (uses.empty())
      return;
    os << "  computed with ";
    llvm::interleaveComma(uses, os, [&](const MethodUse &use) { os << use.routine->name; });
    os << "\n";
  }

  /// One row for each transform, with its levels in the order that they run.
  void writeExcesses() {
    const std::vector<Interval> ranges = placed.stageRanges();
    auto isLevel = [](const Stage &stage) { return stage.kind == Stage::Level; };
    for (size_t first = 0, last = 0; first < ranges.size(); first = ++last) {
      const Stage &stage = network.stages[first];
      if (stage.kind == Stage::Input || ranges[first].empty())
        continue;
      while (isLevel(stage) && last + 1 < ranges.size() && isLevel(network.stages[last + 1]) &&
             network.stages[last + 1].name == stage.name && continues(first, last + 1))
        ++last;
      std::string label = toString(stage);
      if (isLevel(stage))
        label =
            formatv("{0}, levels {1}..{2}", stage.name, stage.level, network.stages[last].level);
      os << formatv("  excess in {0,-23}", label + ":");
      for (size_t index = first; index <= last; ++index)
        if (transcript)
          os << formatv(" {0,4}", transcript->excesses[index]);
        else
          os << formatv(" {0,5:F2}", excessOf(ranges[index], program.ring.q));
      os << "\n";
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
  /// Levels that turn back belong to another use of the same transform.
  bool continues(size_t first, size_t next) const {
    auto rises = [&](size_t to) { return network.stages[to].level > network.stages[to - 1].level; };
    return network.stages[next].level != network.stages[next - 1].level &&
           rises(next) == rises(first + 1);
  }

  void writeGroup(const ReductionGroup &group) {
    const auto [before, after] = rangesOf(group);
    const Reduction &first = *group[0];
    const Stage &stage = network.stages[network.nodes[first.node].stage];
    os << formatv("  {0,-8} {1} at {2} [{3}]: {4} -> {5}\n", idsOf(group),
                  program.routines[first.reducer].name, toString(stage),
                  describeIndices(placed.indicesOf(group), 16), toString(before), toString(after));
    os.indent(11) << first.reason << "\n";
    if (withWitnesses && first.witness)
      os << describeInputs(*placed.kernel, *first.witness, "           witness ");
    else if (withWitnesses)
      os.indent(11) << "no witness found: only the bound asks for it\n";
  }

  llvm::raw_ostream &os;
  const Program &program;
  bool withWitnesses;
  const Transcript *transcript;
  const PlacedKernel &placed;
  const Network &network;
};

void writeSummary(llvm::raw_ostream &os, const Plan &plan, const Counts &counts) {
  const Kernel &kernel = *plan.kernel;
  os << "\n" << kernel.name << "(";
  llvm::interleaveComma(kernel.arguments, os, [&](const Argument &argument) {
    os << describeType(argument.name, argument.type);
  });
  os << formatv(") -> {0}: {1}, {2}, {3}\n", describeResults(kernel),
                countOf(counts.instructions(), "instruction"),
                countOf(countReductions(plan), "reduction"), toString(qualityOf(plan)));
}

void writeTranscripts(llvm::raw_ostream &os, const Report &report) {
  os << formatv("{0}: {1}, in Scott's model.\nAn excess is the whole number E with value < E q. "
                "Inputs and products have 2, and only\nthe reductions that the program writes "
                "count.\n",
                report.program.name, toString(report.program.ring));
  for (const Plan *plan : report.kernels)
    for (const auto &[placed, buffers] : plan->phases) {
      const Transcript &transcript = *report.transcriptOf(placed);
      os << "\n" << plan->kernel->name;
      if (!plan->isDirect())
        os << ", modulo " << placed.program->ring.q;
      os << formatv(": peak excess {0}, which takes {1} bits with a sign, so a {2}-bit word\n",
                    transcript.peak, transcript.bits, transcript.wordLength);
      TextWriter(os, report, placed).writeExcesses();
    }
}

} // namespace

void writeText(llvm::raw_ostream &os, const Report &report, bool everyReduction) {
  if (!report.transcripts.empty())
    return writeTranscripts(os, report);
  const Program &program = report.program;
  os << formatv("{0}: {1}, {2}. An excess is a magnitude over q, and a signed word holds {3:F2}.\n",
                program.name, toString(program.ring) + describeDefinitions(program), report.machine,
                excessOf(program.word.signedRange(), program.ring.q));
  for (auto [plan, counts] : llvm::zip(llvm::make_pointee_range(report.kernels), report.counts)) {
    writeSummary(os, plan, counts);
    for (auto [index, phase] : llvm::enumerate(plan.phases)) {
      const Program &own = *phase.placed.program;
      if (!plan.isDirect())
        os << formatv("  phase {0} of {1}, in {2}, where a signed word holds {3:F2}\n", index + 1,
                      plan.phases.size(), toString(own.ring),
                      excessOf(own.word.signedRange(), own.ring.q));
      TextWriter writer(os, report, phase.placed);
      writer.writeExcesses();
      writer.writeReductions(everyReduction || report.withWitnesses);
      writer.writeMethods();
    }
    os << "  strategy: " << plan.strategy << "\n";
  }
}

} // namespace bfly
