// Writes the contracts and the witnesses as C tables, for the driver in Driver.c.in.

#include "output/selftest/SelfTest.h"

#include "ir/Companions.h"
#include "output/Describe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using llvm::formatv;

namespace bfly {
namespace {

/// The text of Driver.c.in, which reads the tables that this file writes.
constexpr const char *driver =
#include "Driver.inc"
    ;

class SelfTestWriter {
public:
  explicit SelfTestWriter(const Build &build)
      : build(build), program(*build.program), description(build) {}

  std::string run(llvm::ArrayRef<std::vector<Inputs>> worstCases) {
    os << blockComment("A self-test. Link it with the kernels and run it: it returns 0 if all "
                       "pass.\n" +
                       description.banner())
       << "\n#include <stdint.h>\n\n";
    writeRing();
    os << driver;

    std::string rows;
    for (auto [number, plan] : llvm::enumerate(build.plans()))
      rows += "    " +
              kernelRow(*plan, number,
                        worstCases.empty() ? std::vector<Inputs>() : worstCases[number]) +
              ",\n";
    os << "\nstatic const struct selftest_kernel selftest_kernels[] = {\n"
       << rows << "    {0, 0, 0, 0, 0, 0, 0, 0}};\n\n"
       << "int main(void) { return selftest_run(selftest_kernels); }\n";
    return text;
  }

private:
  int64_t constantTerm() const {
    return program.ring.kind == RingKind::Cyclic || program.ring.kind == RingKind::Prime ? 1 : -1;
  }

  void writeRing() {
    const Ring &ring = program.ring;
    const unsigned middle = ring.kind == RingKind::Trinomial ? ring.n / 2
                            : ring.kind == RingKind::Prime   ? 1
                                                             : 0;
    os << formatv(
        "/* x^N is CONSTANT, plus x^MIDDLE if MIDDLE is not 0. */\n"
        "#define SELFTEST_Q {0}\n#define SELFTEST_N {1}\n#define SELFTEST_CONSTANT ({2})\n"
        "#define SELFTEST_MIDDLE {3}\ntypedef uint{4}_t selftest_word;\n\n",
        ring.q, ring.n, constantTerm(), middle, program.word.bits);
  }

  /// Returns the name of a table with these entries.
  std::string table(std::vector<int64_t> entries) {
    if (entries.empty())
      return "0";
    auto [known, isNew] =
        tables.try_emplace(std::move(entries), "selftest_table" + std::to_string(tables.size()));
    if (isNew) {
      os << "\nstatic const int64_t " << known->second << "[] = {";
      for (auto [position, entry] : llvm::enumerate(known->first))
        os << (position % 12 == 0 ? "\n    " : " ") << entry << ",";
      os << "\n};\n";
    }
    return known->second;
  }

  std::string basisRow(Basis basis) {
    std::vector<int64_t> constants{constantTerm()};
    if (basis.levels > 0)
      constants = blockConstants(program.ring, basis, basis.levels);
    const size_t blocks = constants.size();
    return formatv("{{{0}, {1}}", blocks, table(std::move(constants)));
  }

  std::string arrayRow(const Kernel &kernel, const Type &type, const Order &order) {
    static constexpr const char *forms[] = {"PLAIN", "COMPANIONS", "CACHE"};
    const std::string basis = basisRow(type.basis);
    return formatv("    {{{0}, {1}, {2}, {3}, SELFTEST_{4}, {5}, {6}, {7}, {8}, {9}},\n",
                   type.range.lo, type.range.hi, type.scale, type.polynomials(), forms[type.form],
                   type.form == Type::WithCompanions ? companionFactor(program)
                                                     : kernel.bufferOf(type.cacheOf),
                   basis, isStandard(order) ? "0" : table({order.begin(), order.end()}),
                   type.compressed, type.packed);
  }

  static std::string stepRow(char code, int64_t value = 0, unsigned element = 0,
                             const std::string &basis = "{1, 0}") {
    return formatv("    {{'{0}', {1}, {2}, {3}},\n", code, value, element, basis);
  }

  /// In postfix order.
  std::string stepsOf(const Kernel &kernel, const RingExpr &expr) {
    static constexpr llvm::StringLiteral codes = "a  +-*k/";
    std::string steps;
    for (const RingExpr &operand : expr.operands)
      steps += stepsOf(kernel, operand);
    if (expr.kind == RingExpr::Monomial || expr.kind == RingExpr::Shift)
      return steps + stepRow('x', expr.kind == RingExpr::Shift ? 1 : expr.factor, expr.power) +
             (expr.kind == RingExpr::Shift ? stepRow('*') : "");
    if (expr.kind == RingExpr::Apply || expr.kind == RingExpr::Reduce)
      return steps;
    return steps +
           stepRow(codes[expr.kind],
                   expr.kind == RingExpr::Times ? expr.factor : kernel.bufferOf(expr.argument),
                   expr.element, expr.kind == RingExpr::Inverse ? basisRow(expr.basis) : "{1, 0}");
  }

  /// The statements that run a kernel on the driver's buffers, without the last semicolon.
  std::string callOf(const Kernel &kernel) const {
    std::vector<std::string> passed;
    std::string before, after;
    for (const Parameter &parameter : kernel.parameters()) {
      const std::string input = formatv("buffers[{0}]", kernel.bufferOf(parameter.argument));
      const std::string output = formatv("buffers[{0}]", parameter.result);
      const std::string shared = formatv("shared{0}", parameter.result);
      passed.push_back(parameter.kind == Parameter::Output    ? output
                       : parameter.kind == Parameter::Input   ? input
                       : parameter.kind == Parameter::InPlace ? "(void *)" + shared
                       : parameter.kind == Parameter::Table   ? "0"
                                                              : std::to_string(parameter.value));
      if (parameter.kind != Parameter::InPlace)
        continue;
      const unsigned out = kernel.arrayOf(parameter).type.bytes(program.ring);
      const unsigned in = kernel.arguments[parameter.argument].type.bytes(program.ring);
      before += formatv("static selftest_word {0}[{1}];\n  memcpy({0}, {2}, {3});\n  ", shared,
                        llvm::divideCeil(std::max(in, out), program.word.bits / 8), input, in);
      after += formatv("memcpy({0}, {1}, {2});\n  ", output, shared, out);
    }
    const std::string call = kernel.symbol + "(" + llvm::join(passed, ", ") + ")";
    if (kernel.returnsFlag())
      return before + (after.empty()
                           ? "return " + call
                           : "const int flag = " + call + ";\n  " + after + "return flag");
    return before + call + ";\n  " + after + "return 0";
  }

  std::string kernelRow(const Plan &plan, size_t number, llvm::ArrayRef<Inputs> worstCases) {
    const Kernel &kernel = *plan.kernel;
    std::string arrays, steps;
    for (auto [array, order] : llvm::zip_equal(kernel.arrays(), plan.orders))
      arrays += arrayRow(kernel, array.type, order);
    for (unsigned result = 0; result < kernel.results.size(); ++result)
      for (auto [element, expr] : llvm::enumerate(kernel.bodyOf(result)))
        steps += stepsOf(kernel, expr) + stepRow('=', result, element);

    const std::set<Inputs> distinct(worstCases.begin(), worstCases.end());
    std::vector<int64_t> words;
    for (const Inputs &inputs : distinct)
      for (auto [argument, given] : llvm::zip_equal(kernel.arguments, inputs)) {
        const Type &type = argument.type;
        std::vector<int64_t> own =
            type.packed ? Packing{type.packed, program.ring.n}.unpack(given) : given;
        own.resize(type.words(program.ring), type.range.lo);
        llvm::append_range(words, own);
      }
    const std::string cases = table(std::move(words));

    os << formatv("\n{1};\nstatic int selftest_call{0}(void **buffers) {{\n  {2};\n}\n"
                  "static const struct selftest_array selftest_arrays{0}[] = {{\n{3}};\n"
                  "static const struct selftest_step selftest_steps{0}[] = {{\n{4}"
                  "    {{0, 0, 0, {{1, 0}}};\n",
                  number, description.prototype(kernel), callOf(kernel), arrays, steps);
    return formatv(
        "{{\"{1}\", selftest_call{0}, {5}, {2}, selftest_arrays{0}, selftest_steps{0}, {3}, {4}}",
        number, kernel.symbol, kernel.arrayCount(), distinct.size(), cases, kernel.results.size());
  }

  const Build &build;
  const Program &program;
  const Description description;
  std::map<std::vector<int64_t>, std::string> tables;
  std::string text;
  llvm::raw_string_ostream os{text};
};

} // namespace

std::string emitSelfTest(const Build &build, llvm::ArrayRef<std::vector<Inputs>> worstCases) {
  return SelfTestWriter(build).run(worstCases);
}

} // namespace bfly
