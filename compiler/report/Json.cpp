// The report as JSON, with the keys that docs/reports.md lists.

#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <set>

namespace bfly {
namespace {

constexpr int schema = 1;

/// The one with the most levels of all that a kernel passes through.
Basis deepestBasis(const Kernel &kernel) {
  Basis basis;
  kernel.forEachExpr([&](const RingExpr &expr) { basis = std::max(basis, expr.basis); });
  return basis;
}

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
      json.attribute("bits", program.word.bits);
      json.attributeObject("definitions", [&] {
        for (const auto &definition : program.definitions)
          attribute(definition.first, [&] { json.rawValue(toString(definition.second)); });
      });
      Basis basis;
      for (const Kernel &kernel : program.kernels)
        basis = std::max(basis, deepestBasis(kernel));
      attribute("leaf_exponents", [&] { writeNumbers(leafExponents(program.ring, basis)); });
      json.attribute("target", report.machine);
      json.attribute("model", report.transcripts.empty() ? "exact" : "scott");
      json.attributeArray("kernels", [&] {
        for (size_t index = 0; index < report.kernels.size(); ++index)
          json.object([&] { writeKernel(*report.kernels[index], report.counts[index]); });
      });
    });
  }

private:
  /// Lists of numbers stay on one line.
  template <typename Numbers> void writeNumbers(const Numbers &numbers) {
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

  /// A companion or a word of a cache is no value of the standard order, so it gets null.
  std::vector<std::string> orderOfWords(const Type &type, const Order &order) const {
    const unsigned stride = type.wordsPerPolynomial(program.ring);
    std::vector<std::string> entries(type.words(program.ring), "null");
    for (unsigned k = 0; k < type.polynomials() && type.form != Type::Cache; ++k)
      for (auto [p, index] : llvm::enumerate(order))
        entries[k * stride + p] = std::to_string(k * program.ring.n + index);
    return entries;
  }

  void writeType(const Type &type, const Order &order) {
    static constexpr const char *forms[] = {"plain", "companions", "cache"};
    writeRange("range", type.range);
    json.attribute("scale", type.scale);
    json.attribute("levels", type.basis.levels);
    json.attribute("root", type.basis.root);
    attribute("shape", [&] { writeNumbers(type.shape); });
    json.attribute("form", forms[type.form]);
    json.attribute("words", type.words(program.ring));
    if (type.compressed)
      json.attribute("compressed", type.compressed);
    if (type.packed)
      json.attribute("packed", type.packed);
    json.attribute("bytes", type.bytes(program.ring));
    attribute("leaf_exponents", [&] { writeNumbers(leafExponents(program.ring, type.basis)); });
    attribute("order", [&] { writeNumbers(orderOfWords(type, order)); });
    attribute("polynomial_order", [&] { writeNumbers(order); });
  }

  void writeContract(const Plan &plan) {
    const Kernel &kernel = *plan.kernel;
    json.attribute("name", kernel.name);
    json.attribute("symbol", kernel.symbol);
    json.attributeArray("call", [&] {
      for (const Parameter &parameter : kernel.parameters())
        json.value(kernel.spell(parameter));
    });
    json.attribute("function", describeFunction(kernel));
    json.attributeArray("inputs", [&] {
      for (size_t index = 0; index < kernel.arguments.size(); ++index)
        json.object([&] {
          const Argument &argument = kernel.arguments[index];
          json.attribute("name", argument.name);
          writeType(argument.type, plan.orders[kernel.bufferOf(index)]);
          if (argument.type.form == Type::Cache)
            json.attribute("cache_of", kernel.arguments[argument.type.cacheOf].name);
        });
    });
    json.attributeObject("output", [&] { writeType(kernel.results[0].type, plan.orders[0]); });
    if (kernel.results.size() > 1)
      json.attributeArray("outputs", [&] {
        for (size_t index = 0; index < kernel.results.size(); ++index)
          json.object([&] {
            json.attribute("name", kernel.results[index].name);
            json.attribute("function", describeFunction(kernel, index));
            writeType(kernel.results[index].type, plan.orders[index]);
          });
      });
    json.attribute("returns_flag", kernel.returnsFlag());
    attribute("leaf_exponents",
              [&] { writeNumbers(leafExponents(program.ring, deepestBasis(kernel))); });
  }

  void writeKernel(const Plan &plan, const Counts &counts) {
    writeContract(plan);
    json.attribute("strategy", plan.strategy);
    json.attributeObject("methods", [&] { writeChiefMethods(plan); });
    json.attribute("placement", toString(qualityOf(plan)));
    writeAcrossPhases("phases", plan, [&](const PlacedKernel &placed) { writePhase(placed); });
    writeAcrossPhases("levels", plan,
                      [&](const PlacedKernel &placed) { writeStages(placed, true); });
    writeAcrossPhases("other_stages", plan,
                      [&](const PlacedKernel &placed) { writeStages(placed, false); });

    int64_t coefficients = 0;
    writeAcrossPhases("reductions", plan, [&](const PlacedKernel &placed) {
      for (const Reduction &reduction : placed.placement.reductions) {
        writeEntry(placed, [&] { writeReduction(placed, reduction); });
        coefficients += placed.network->words(reduction.node);
      }
    });
    json.attributeObject("counts", [&] {
      json.attribute("reductions", countReductions(plan));
      json.attribute("reductions_run", countRuns(plan));
      json.attribute("coefficients_reduced", coefficients);
      json.attribute("multiplies", counts.multiplies);
      json.attribute("shuffles", counts.shuffles);
      json.attribute("instructions", counts.instructions());
      json.attribute("cost", costOf(plan));
      json.attribute("lower_bound", lowerBoundOf(plan));
    });
  }

  void writeAcrossPhases(llvm::StringRef key, const Plan &plan,
                         llvm::function_ref<void(const PlacedKernel &)> writeEntries) {
    json.attributeArray(key, [&] {
      for (phase = 0; phase < plan.phases.size(); ++phase)
        writeEntries(plan.phases[phase].placed);
    });
  }

  void writeEntry(const PlacedKernel &placed, llvm::function_ref<void()> writeKeys) {
    json.object([&] {
      writeKeys();
      json.attribute("phase", phase);
      json.attribute("modulus", placed.program->ring.q);
    });
  }

  /// The most used routine of each kind, in the first phase that has one.
  void writeChiefMethods(const Plan &plan) {
    std::set<RoutineKind> written;
    for (const Phase &each : plan.phases)
      for (const MethodUse &use : methodsOf(each.placed))
        if (written.insert(roleOf(use.routine->kind)).second)
          json.attribute(toString(roleOf(use.routine->kind)), use.routine->name);
  }

  void writePhase(const PlacedKernel &placed) {
    writeEntry(placed, [&] {
      json.attribute("function", describeFunction(*placed.kernel));
      if (const Transcript *transcript = report.transcriptOf(placed)) {
        json.attribute("peak_excess", transcript->peak);
        json.attribute("bits_needed", transcript->bits);
        json.attribute("word_length", transcript->wordLength);
      }
      json.attributeArray("routines", [&] {
        for (const MethodUse &use : methodsOf(placed))
          json.object([&] {
            json.attribute("kind", toString(roleOf(use.routine->kind)));
            json.attribute("name", use.routine->name);
            json.attribute("coefficients", use.words);
          });
      });
    });
  }

  void writeExcess(Interval range) {
    writeRange("range", range);
    attribute("excess", [&] {
      json.rawValue(llvm::formatv("{0:F6}", excessOf(range, program.ring.q)).str());
    });
  }

  void writeWholeExcess(int64_t excess, int64_t q) {
    const Integer greatest = std::max<Integer>(Integer{excess} * q - 1, 0);
    attribute("range", [&] { json.rawValue("[0, " + toString(greatest) + "]"); });
    json.attribute("excess", excess);
  }

  void writeStages(const PlacedKernel &placed, bool levels) {
    const std::vector<Interval> ranges = placed.stageRanges();
    for (size_t index = 0; index < ranges.size(); ++index) {
      const Stage &stage = placed.network->stages[index];
      if ((stage.kind == Stage::Level) != levels || ranges[index].empty())
        continue;
      writeEntry(placed, [&] {
        json.attribute("level", stage.level);
        json.attribute("stage", toString(stage));
        if (const Transcript *transcript = report.transcriptOf(placed))
          writeWholeExcess(transcript->excesses[index], placed.program->ring.q);
        else
          writeExcess(ranges[index]);
        json.attribute("scale", stage.scale);
      });
    }
  }

  void writeReduction(const PlacedKernel &placed, const Reduction &reduction) {
    const Node &node = placed.network->nodes[reduction.node];
    const auto &stages = placed.network->stages;
    // A reduction of an input counts towards the level that it prepares for.
    size_t next = node.stage + 1;
    bool prepares = stages[node.stage].kind == Stage::Input && next < stages.size() &&
                    stages[next].kind == Stage::Level;
    json.attribute("id", reduction.id);
    json.attribute("level", stages[prepares ? next : node.stage].level);
    json.attribute("stage", toString(stages[node.stage]));
    json.attribute("reducer", placed.program->routines[reduction.reducer].name);
    writeRange("before", reduction.before);
    writeRange("after", reduction.after);
    json.attribute("coefficients", placed.network->words(reduction.node));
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
  /// The one whose entries are being written.
  size_t phase = 0;
};

} // namespace

void writeJson(llvm::raw_ostream &os, const Report &report) {
  JsonWriter(os, report).write();
  os << "\n";
}

} // namespace bfly
