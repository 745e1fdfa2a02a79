#include "emit/CSource.h"

#include "emit/CVectors.h"
#include "emit/Describe.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

/// Hands out identifiers that no other in the scope has.
class Names {
public:
  void reserve(llvm::StringRef name) { taken.insert(name); }

  std::string fresh(std::string wanted) {
    std::replace_if(wanted.begin(), wanted.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
    std::string name = wanted;
    while (!taken.insert(name).second)
      name = wanted + "_" + std::to_string(++repeats[wanted] + 1);
    return name;
  }

  /// A prefix that no name so far starts with.
  std::string freshPrefix(std::string prefix) const {
    while (
        llvm::any_of(taken.keys(), [&](llvm::StringRef name) { return name.starts_with(prefix); }))
      prefix.insert(0, "v");
    return prefix;
  }

private:
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> repeats;
};

Names namesOf(const Build &build) {
  Names names;
  for (const Plan *plan : build.plans()) {
    names.reserve(plan->kernel->symbol);
    for (const Argument &argument : plan->kernel->arguments)
      names.reserve(argument.name);
  }
  return names;
}

class CWriter {
public:
  explicit CWriter(const Build &build)
      : build(build), description(build), globals(namesOf(build)),
        vectors(globals.freshPrefix("vec_"), build.program->word,
                build.variants.back().target->lanes(build.program->word)) {}

  std::string run() {
    for (const LoweredKernel &kernel : build.variants.back().kernels)
      writeKernel(kernel);
    std::string prototypes;
    for (const Plan *plan : build.plans())
      prototypes += description.prototype(*plan->kernel) + ";\n";
    return blockComment(description.banner()) + "\n" + vectors.definitions() + prototypes + text;
  }

private:
  void writeKernel(const LoweredKernel &lowered) {
    const Plan &plan = *lowered.plan;
    const Kernel &kernel = *plan.kernel;
    std::vector<std::string> phases;
    for (auto [number, code] : llvm::enumerate(lowered.phases))
      writePhase(phases.emplace_back(globals.fresh(formatv("{0}_phase{1}", kernel.symbol, number))),
                 code);

    os << "\n" << description.prototype(kernel) << " {\n";
    Names locals = globals;
    std::vector<std::string> bases{"(" + vectors.wordType() + " *)out"};
    for (const Argument &argument : kernel.arguments)
      bases.push_back("(const " + vectors.wordType() + " *)" + argument.name);
    declareTemporaries(plan.buffers, locals, bases);
    const std::string flag = locals.fresh("flag");
    if (kernel.returnsFlag())
      os << "  int " << flag << " = 0;\n";
    for (auto [phase, code, name] : llvm::zip(plan.phases, lowered.phases, phases))
      os << "  " << (code.returnsFlag() ? flag + " |= " : "") << name << "("
         << llvm::join(llvm::map_range(phase.buffers, [&](unsigned b) { return bases[b]; }), ", ")
         << ");\n";
    os << (kernel.returnsFlag() ? "  return " + flag + ";\n}\n" : "}\n");
  }

  void declareTemporaries(llvm::ArrayRef<Buffer> buffers, Names &locals,
                          std::vector<std::string> &bases) {
    for (const Buffer &buffer : buffers.drop_front(bases.size()))
      os << formatv("  {0} {1}[{2}];\n", vectors.wordType(),
                    bases.emplace_back(locals.fresh(buffer.name + "_buffer")), buffer.words);
  }

  void writePhase(const std::string &name, const Code &code) {
    const std::string table = globals.fresh(name + "_table");
    if (!code.table.empty()) {
      os << formatv("\nstatic const {0} {1}[{2}] = {{", vectors.wordType(), table,
                    code.table.size());
      for (auto [position, word] : llvm::enumerate(code.table))
        os << (position % 8 == 0 ? "\n    " : " ") << word << "u,";
      os << "\n};\n";
    }

    Names locals = globals;
    bases.clear();
    os << "\nstatic " << (code.returnsFlag() ? "int " : "void ") << name << "(";
    for (const Buffer &buffer : code.parameters())
      os << (buffer.kind == Buffer::Output ? "" : ", const ") << vectors.wordType() << " *"
         << bases.emplace_back(locals.fresh(buffer.name + "_words"));
    os << ") {\n";
    declareTemporaries(code.buffers, locals, bases);
    for (unsigned buffer = 0; buffer < code.buffers.size(); ++buffer)
      if (!isTouched(code, buffer))
        os << "  (void)" << bases[buffer] << ";\n";
    bases.push_back(table);
    for (const Loop &loop : code.loops)
      writeLoop(loop, code, name, locals);

    std::vector<std::string> tests;
    for (auto [buffer, base] : llvm::zip(code.buffers, bases))
      if (buffer.testedForZero)
        tests.push_back(formatv("{0}({1}, {2})", vectors.zeroTest(), base, buffer.words));
    os << (tests.empty() ? "" : "  return " + llvm::join(tests, " | ") + ";\n") << "}\n";
  }

  static bool isTouched(const Code &code, unsigned buffer) {
    return llvm::any_of(code.loops, [&](const Loop &loop) {
      return llvm::any_of(loop.body, [&](const Instruction &instruction) {
        return instruction.touchesMemory() && instruction.access.buffer == buffer;
      });
    });
  }

  void writeLoop(const Loop &loop, const Code &code, const std::string &function, Names locals) {
    values.clear();
    for (const Instruction &instruction : loop.body)
      values.push_back(instruction.kind == Instruction::Store ||
                               instruction.kind == Instruction::Check
                           ? ""
                           : locals.fresh(instruction.name));
    counters.clear();
    const size_t depth = loop.pass.trips.size();
    auto line = [&](size_t level) -> llvm::raw_ostream & { return os.indent(2 * level + 2); };
    auto carries = llvm::make_filter_range(llvm::seq(loop.body.size()), [&](size_t position) {
      return loop.body[position].kind == Instruction::Carry;
    });

    // The block is the scope of the carries, which start afresh with the innermost loop.
    line(0) << "{\n";
    for (size_t level = 0; level < std::max<size_t>(depth, 1); ++level) {
      if (level + 1 >= depth)
        for (size_t carry : carries)
          line(level + 1) << vectors.vectorType() << " " << values[carry] << " = {{0}};\n";
      if (level < depth)
        line(level + 1) << formatv("for (long {0} = 0; {0} < {1}; ++{0}) {{\n",
                                   counters.emplace_back(locals.fresh("i" + std::to_string(level))),
                                   loop.pass.trips[level]);
    }
    for (auto [instruction, value] : llvm::zip(loop.body, values))
      if (instruction.kind != Instruction::Carry)
        line(depth + 1) << (value.empty() ? ""
                                          : "const " + vectors.vectorType() + " " + value + " = ")
                        << vectors.functionFor(instruction, code.lanes) << "("
                        << argumentsOf(instruction, code.word, function) << ");\n";
    for (size_t carry : carries)
      line(depth + 1) << values[carry] << " = " << values[loop.body[carry].carried] << ";\n";
    for (size_t level = depth + 1; level-- > 0;)
      line(level) << "}\n";
  }

  std::string argumentsOf(const Instruction &instruction, WordType word,
                          const std::string &function) const {
    llvm::SmallVector<std::string, 2> arguments;
    if (instruction.touchesMemory())
      arguments.push_back(addressOf(instruction.access));
    for (unsigned operand : instruction.operands)
      arguments.push_back(values[operand]);
    if (instruction.kind == Instruction::Check) {
      const Interval bound = instruction.bound;
      arguments.push_back(formatv("{0}u, {1}u, \"{2}: {3} is outside {4}\\n\"",
                                  bound.lo & (word.modulus() - 1),
                                  std::min(bound.hi - bound.lo, word.modulus() - 1), function,
                                  instruction.name, toString(bound)));
    } else if (instruction.operands.size() == 1 && !instruction.touchesMemory()) {
      arguments.push_back(instruction.kind == Instruction::Shuffle
                              ? values[instruction.operands[0]]
                              : std::to_string(instruction.distance));
    }
    return llvm::join(arguments, ", ");
  }

  /// The index is summed first: with a negative stride, a partial sum may lie outside the array.
  std::string addressOf(const Access &access) const {
    std::string index = std::to_string(access.offset);
    for (auto [stride, counter] : llvm::zip(access.strides, counters))
      if (stride != 0)
        index += formatv(" {0} {1} * {2}", stride < 0 ? "-" : "+", std::abs(stride), counter);
    return "&" + bases[access.buffer] + "[" + index + "]";
  }

  const Build &build;
  const Description description;
  Names globals;
  CVectors vectors;
  std::string text;
  llvm::raw_string_ostream os{text};

  /// The names of the current phase's buffers, and of the current loop's values and counters.
  std::vector<std::string> bases;
  std::vector<std::string> values;
  std::vector<std::string> counters;
};

} // namespace

std::string emitC(const Build &build) { return CWriter(build).run(); }

} // namespace bfly
