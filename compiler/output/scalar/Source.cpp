// Writes the whole file, with a function for each kernel and each phase, and the bounds of each
// loop in a comment.

#include "output/scalar/Source.h"

#include "output/Describe.h"
#include "output/c/Interface.h"
#include "output/scalar/Loop.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace bfly {
namespace {

using llvm::formatv;

/// A line for each stage that the loop has a part of.
std::string boundsOf(const Loop &loop, const PlacedKernel &placed,
                     llvm::ArrayRef<Interval> ranges) {
  std::map<unsigned, std::set<std::string>> reducers;
  for (const Instruction &instruction : loop.body)
    if (instruction.kind == Instruction::Operation || instruction.kind == Instruction::Store) {
      std::set<std::string> &own = reducers[instruction.stage];
      if (instruction.routine && instruction.routine->kind == RoutineKind::Reducer)
        own.insert(instruction.routine->name);
    }
  std::string text;
  for (const auto &[stage, names] : reducers)
    text += formatv("/* Values of {0} lie in {1}{2}. */\n", toString(placed.network->stages[stage]),
                    toString(ranges[stage]),
                    names.empty() ? "" : ", before reduction by " + llvm::join(names, " and "));
  return text;
}

/// One C function, as it is put together.
struct Function {
  explicit Function(CNames globals) : locals(std::move(globals)) {}

  CNames locals;
  Variables variables{locals};
  /// For each buffer so far.
  std::vector<std::string> arrays;
  std::string declarations;
  std::string statements;
};

class ScalarWriter {
public:
  explicit ScalarWriter(const Build &build)
      : build(build), description(build), globals(namesOf(build)),
        helpers(globals, build.program->name, build.program->word), tables(globals, helpers) {}

  std::string run() {
    for (const LoweredKernel &kernel : build.variants[0].kernels)
      writeKernel(kernel);
    return blockComment(description.banner()) + "\n#include <stdint.h>\n\n" +
           helpers.definitions() + tables.definitions() + prototypesOf(build) + text;
  }

private:
  void writeKernel(const LoweredKernel &lowered) {
    const Plan &plan = *lowered.plan;
    Function function(globals);
    takeArguments(function, *plan.kernel);
    if (plan.isDirect()) {
      writePhase(function, lowered.phases[0], plan.phases[0].placed);
    } else {
      declareTemporaries(function, plan.buffers);
      for (auto [number, phase, code] : llvm::enumerate(plan.phases, lowered.phases)) {
        const std::string name =
            globals.fresh(formatv("{0}_phase{1}", plan.kernel->symbol, number + 1));
        writePhaseFunction(name, code, phase.placed);
        auto arrayOf = [&](unsigned buffer) { return function.arrays[buffer]; };
        function.statements +=
            formatv("{0}({1});\n", name, llvm::join(llvm::map_range(phase.buffers, arrayOf), ", "));
      }
    }
    finish(description.prototype(*plan.kernel), function);
  }

  /// The code reads an array of unsigned words through a pointer to signed ones.
  void takeArguments(Function &function, const Kernel &kernel) const {
    function.arrays.resize(kernel.arrayCount());
    for (const auto &[parameter, name] :
         llvm::zip_equal(kernel.parameters(), Description::parameterNames(kernel))) {
      if (parameter.kind == Parameter::Table || parameter.kind == Parameter::Integer) {
        function.statements += "(void)" + name + ";\n";
        continue;
      }
      const bool isInput = parameter.kind == Parameter::Input;
      const Type &type = kernel.arrayOf(parameter).type;
      std::string array = name;
      if (!type.packed && !type.word.isSigned(type.range)) {
        array = function.locals.fresh(name + "_words");
        function.declarations += formatv("{0}{1} *{2} = ({0}{1} *){3};\n", isInput ? "const " : "",
                                         helpers.type, array, name);
      }
      if (parameter.isResult())
        function.arrays[parameter.result] = array;
      if (!parameter.isArgument())
        continue;
      // In place, bytes may become words, or words bytes.
      if (const bool isPacked = kernel.arguments[parameter.argument].type.packed;
          isPacked != bool(type.packed))
        array = formatv("((const {0} *){1})", isPacked ? "uint8_t" : helpers.type, name);
      function.arrays[kernel.bufferOf(parameter.argument)] = array;
    }
  }

  void declareTemporaries(Function &function, llvm::ArrayRef<Buffer> buffers) const {
    for (const Buffer &buffer : buffers.drop_front(function.arrays.size()))
      function.declarations +=
          formatv("{0} {1}[{2}];\n", helpers.type,
                  function.arrays.emplace_back(function.locals.fresh("scratch")), buffer.words);
  }

  void writePhaseFunction(const std::string &name, const Code &code, const PlacedKernel &placed) {
    Function function(globals);
    std::vector<std::string> parameters;
    for (const Buffer &buffer : code.parameters()) {
      const bool isOutput = buffer.kind == Buffer::Output;
      parameters.push_back(formatv(
          "{0}{1} *{2}", isOutput ? "" : "const ", buffer.packing ? "uint8_t" : helpers.type,
          function.arrays.emplace_back(function.locals.fresh(isOutput ? "to" : "from"))));
    }
    writePhase(function, code, placed);
    finish(formatv("/* Computes mod {0}. */\nstatic void {1}({2})", placed.program->ring.q, name,
                   llvm::join(parameters, ", ")),
           function);
  }

  void writePhase(Function &function, const Code &code, const PlacedKernel &placed) {
    declareTemporaries(function, code.buffers);
    const LoopContext context{code,   placed.program->ring.q, helpers,
                              tables, function.variables,     function.arrays};
    const std::vector<Interval> ranges = placed.stageRanges();
    std::string shared, repeated;
    for (const Loop &loop : code.loops)
      (loop.pass.rounds == 1 ? shared : repeated) +=
          "\n" + boundsOf(loop, placed, ranges) + writeScalarLoop(loop, context);

    const std::string flag = code.returnsFlag() ? function.locals.fresh("has_zero") : "";
    for (auto [buffer, array] : llvm::zip_equal(code.buffers, function.arrays))
      if (buffer.testedForZero) {
        const std::string counter = function.variables.get(Variables::Counter, code.rounds() > 1);
        (code.rounds() > 1 ? repeated : shared) +=
            formatv("\n{0}  {1} |= {2} & 1;\n}\n", loopHead(counter, buffer.words), flag,
                    helpers.apply(WordOp::Equal, {formatv("{0}[{1}]", array, counter), "0"}));
      }
    if (!repeated.empty())
      repeated = formatv("\n{0}{1}}\n",
                         loopHead(function.variables.get(Variables::Counter, 0), code.rounds()),
                         indented(repeated.substr(1)))
                     .str();
    function.statements += shared + repeated;
    if (code.returnsFlag()) {
      function.declarations += "int " + flag + " = 0;\n";
      function.statements += "return " + flag + ";\n";
    }
    for (const auto &[number, array] : llvm::enumerate(function.arrays))
      if (!code.touches(number))
        function.statements.insert(0, "(void)" + array + ";\n");
  }

  void finish(const std::string &head, const Function &function) {
    text += formatv("\n{0} {{\n{1}}\n", head,
                    indented(function.declarations + function.variables.declarations(helpers.type) +
                             function.statements));
  }

  const Build &build;
  const Description description;
  CNames globals;
  Helpers helpers;
  SharedTables tables;
  std::string text;
};

} // namespace

std::string emitScalarC(const Build &build) { return ScalarWriter(build).run(); }

} // namespace bfly
