#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace bfly {
namespace {

constexpr int schema = 1;

class JsonWriter {
public:
  JsonWriter(llvm::raw_ostream &os, const Report &report)
      : json(os, 2), report(report), program(report.program) {}

  void write() {
    json.object([&] {
      json.attribute("schema", schema);
      json.attribute("name", program.name);
      json.attribute("ring", toString(program.ring.kind));
      json.attribute("q", program.ring.q);
      json.attribute("n", program.ring.n);
      json.attribute("target", report.machine);
      json.attributeArray("kernels", [&] {
        for (size_t index = 0; index < report.kernels.size(); ++index)
          json.object(
              [&] { writeKernel(report.kernels[index].phases[0].placed, report.counts[index]); });
      });
    });
  }

private:
  /// Lists of numbers stay on one line.
  template <typename Number> void writeNumbers(const std::vector<Number> &numbers) {
    json.rawValue([&](llvm::raw_ostream &os) {
      os << "[";
      llvm::interleaveComma(numbers, os);
      os << "]";
    });
  }

  void attribute(llvm::StringRef key, llvm::function_ref<void()> writeValue) {
    json.attributeBegin(key);
    writeValue();
    json.attributeEnd();
  }

  void writeRange(llvm::StringRef key, Interval range) {
    attribute(key, [&] { writeNumbers(std::vector{range.lo, range.hi}); });
  }

  void writeType(const Type &type, const Order &order) {
    writeRange("range", type.range);
    json.attribute("scale", type.scale);
    json.attribute("levels", type.basis.levels);
    json.attribute("root", type.basis.root);
    attribute("order", [&] { writeNumbers(order); });
  }

  void writeKernel(const PlacedKernel &placed, const Counts &counts) {
    const Kernel &kernel = *placed.kernel;
    json.attribute("name", kernel.name);
    json.attribute("symbol", kernel.symbol);
    json.attribute("function", describeFunction(kernel));
    json.attributeArray("inputs", [&] {
      for (size_t index = 0; index < kernel.arguments.size(); ++index)
        json.object([&] {
          json.attribute("name", kernel.arguments[index].name);
          writeType(kernel.arguments[index].type, placed.network.orders[index + 1]);
        });
    });
    json.attributeObject("output", [&] { writeType(kernel.result, placed.network.orders[0]); });
    json.attributeObject("methods", [&] { writeMethods(placed.placement.methods); });
    json.attribute("placement", toString(placed.placement.quality));
    json.attributeArray("levels", [&] { writeStages(placed, true); });
    json.attributeArray("other_stages", [&] { writeStages(placed, false); });

    int64_t coefficients = 0;
    json.attributeArray("reductions", [&] {
      for (const Reduction &reduction : placed.placement.reductions) {
        json.object([&] { writeReduction(placed, reduction); });
        coefficients += placed.network.words(reduction.node);
      }
    });
    json.attributeObject("counts", [&] {
      json.attribute("reductions", placed.placement.reductions.size());
      json.attribute("coefficients_reduced", coefficients);
      json.attribute("multiplies", counts.multiplies);
      json.attribute("shuffles", counts.shuffles);
      json.attribute("instructions", counts.instructions());
    });
  }

  void writeMethods(const Methods &methods) {
    for (auto id : {methods.multiplier, methods.product, methods.adder, methods.subtractor})
      if (id)
        json.attribute(toString(program.routines[*id].kind), program.routines[*id].name);
  }

  void writeStages(const PlacedKernel &placed, bool levels) {
    const std::vector<Interval> ranges = placed.stageRanges();
    for (size_t index = 0; index < ranges.size(); ++index) {
      const Stage &stage = placed.network.stages[index];
      if ((stage.kind == Stage::Level) != levels)
        continue;
      json.object([&] {
        json.attribute("level", stage.level);
        json.attribute("stage", toString(stage));
        writeRange("range", ranges[index]);
        attribute("excess", [&] {
          json.rawValue(llvm::formatv("{0:F6}", excessOf(ranges[index], program.ring.q)).str());
        });
      });
    }
  }

  void writeReduction(const PlacedKernel &placed, const Reduction &reduction) {
    const Node &node = placed.network.nodes[reduction.node];
    const auto &stages = placed.network.stages;
    // A reduction of an input counts towards the level that it prepares for.
    size_t next = node.stage + 1;
    bool prepares = stages[node.stage].kind == Stage::Input && next < stages.size() &&
                    stages[next].kind == Stage::Level;
    json.attribute("id", reduction.id);
    json.attribute("level", stages[prepares ? next : node.stage].level);
    json.attribute("stage", toString(stages[node.stage]));
    json.attribute("reducer", program.routines[reduction.reducer].name);
    writeRange("before", reduction.before);
    writeRange("after", reduction.after);
    json.attribute("coefficients", placed.network.words(reduction.node));
    json.attribute("indices", describeIndices(placed.indicesOf(&reduction), SIZE_MAX));
    json.attribute("reason", reduction.reason);
    if (report.withWitnesses && !reduction.witness)
      json.attribute("witness", nullptr);
    else if (report.withWitnesses)
      json.attributeArray("witness", [&] {
        for (const std::vector<int64_t> &words : *reduction.witness)
          writeNumbers(words);
      });
  }

  llvm::json::OStream json;
  const Report &report;
  const Program &program;
};

} // namespace

void writeJson(llvm::raw_ostream &os, const Report &report) {
  JsonWriter(os, report).write();
  os << "\n";
}

} // namespace bfly
