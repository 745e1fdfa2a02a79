#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

using Group = std::vector<const Reduction *>;

class TextWriter {
public:
  TextWriter(llvm::raw_ostream &os, const Report &report, const PlacedKernel &placed)
      : os(os), program(report.program), withWitnesses(report.withWitnesses), placed(placed),
        network(placed.network) {}

  void writeSummary(const Counts &counts) {
    const Kernel &kernel = *placed.kernel;
    os << "\n" << kernel.name << "(";
    llvm::interleaveComma(kernel.arguments, os, [&](const Argument &argument) {
      os << argument.name << " in " << toString(argument.type.range);
    });
    os << formatv(") -> {0}: {1}, {2}, {3}\n", toString(kernel.result.range),
                  countOf(counts.instructions(), "instruction"),
                  countOf(placed.placement.reductions.size(), "reduction"),
                  toString(placed.placement.quality));
  }

  /// One row for each transform, with its levels in the order that they run.
  void writeExcesses() {
    const std::vector<Interval> ranges = placed.stageRanges();
    auto isLevel = [](const Stage &stage) { return stage.kind == Stage::Level; };
    for (size_t first = 0, last = 0; first < ranges.size(); first = ++last) {
      const Stage &stage = network.stages[first];
      if (stage.kind == Stage::Input)
        continue;
      while (isLevel(stage) && last + 1 < ranges.size() && isLevel(network.stages[last + 1]) &&
             network.stages[last + 1].name == stage.name)
        ++last;
      std::string label = toString(stage);
      if (isLevel(stage))
        label =
            formatv("{0}, levels {1}..{2}", stage.name, stage.level, network.stages[last].level);
      os << formatv("  excess in {0,-23}", label + ":");
      for (size_t index = first; index <= last; ++index)
        os << formatv(" {0,5:F2}", excessOf(ranges[index], program.ring.q));
      os << "\n";
    }
  }

  void writeReductions(bool separately) {
    Group group;
    for (const Reduction &reduction : placed.placement.reductions) {
      if (!group.empty() && (separately || placeOf(*group[0]) != placeOf(reduction)))
        writeGroup(std::exchange(group, {}));
      group.push_back(&reduction);
    }
    if (!group.empty())
      writeGroup(group);
  }

private:
  std::pair<unsigned, RoutineId> placeOf(const Reduction &reduction) const {
    return {network.nodes[reduction.node].stage, reduction.reducer};
  }

  void writeGroup(const Group &group) {
    Interval before = Interval::none(), after = Interval::none();
    for (const Reduction *reduction : group) {
      before = hull(before, reduction->before);
      after = hull(after, reduction->after);
    }
    const Reduction &first = *group[0];
    const Stage &stage = network.stages[network.nodes[first.node].stage];
    std::string ids = "#" + std::to_string(first.id);
    if (group.size() > 1)
      ids += "-" + std::to_string(group.back()->id);
    os << formatv("  {0,-8} {1} at {2} [{3}]: {4} -> {5}\n", ids,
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
  const PlacedKernel &placed;
  const Network &network;
};

} // namespace

void writeText(llvm::raw_ostream &os, const Report &report, bool everyReduction) {
  const Program &program = report.program;
  os << formatv("{0}: {1}, {2}. An excess is a magnitude over q, and a signed word holds {3:F2}.\n",
                program.name, toString(program.ring), report.machine,
                excessOf(program.word.signedRange(), program.ring.q));
  for (auto [plan, counts] : llvm::zip(report.kernels, report.counts)) {
    TextWriter writer(os, report, plan.phases[0].placed);
    writer.writeSummary(counts);
    writer.writeExcesses();
    writer.writeReductions(everyReduction || report.withWitnesses);
  }
}

} // namespace bfly
