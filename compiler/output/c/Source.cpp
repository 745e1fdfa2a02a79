// Writes the whole C file: its opening comment, tables, phases and kernels.

#include "output/c/Source.h"

#include "output/Describe.h"
#include "output/c/Interface.h"
#include "output/c/Loop.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

class CWriter {
public:
  explicit CWriter(const Build &build)
      : build(build), description(build), globals(namesOf(build)),
        vectors(globals.freshPrefix("vec_"), build.program->word,
                build.variants.back().target->lanes(build.program->word)) {}

  std::string run() {
    for (const LoweredKernel &kernel : build.variants.back().kernels)
      writeKernel(kernel);
    return blockComment(description.banner()) + "\n" + vectors.definitions() + prototypesOf(build) +
           text;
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
    CNames locals = globals;
    std::vector<std::string> bases;
    for (const Buffer &buffer : llvm::ArrayRef(plan.buffers).take_front(kernel.arrayCount()))
      bases.push_back("(" + pointerTo(buffer) + ")" + buffer.name);
    for (const auto &[parameter, name] :
         llvm::zip(kernel.call, Description::parameterNames(kernel)))
      if (parameter.kind == Parameter::InPlace)
        bases[kernel.bufferOf(parameter.argument)] =
            "(" + pointerTo(plan.buffers[kernel.bufferOf(parameter.argument)]) + ")" + name;
      else if (parameter.kind == Parameter::Table || parameter.kind == Parameter::Integer)
        os << "  (void)" << name << ";\n";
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

  std::string pointerTo(const Buffer &buffer) const {
    return (buffer.kind == Buffer::Output ? "" : "const ") +
           (buffer.packing ? "uint8_t" : vectors.wordType()) + " *";
  }

  void declareTemporaries(llvm::ArrayRef<Buffer> buffers, CNames &locals,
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

    CNames locals = globals;
    std::vector<std::string> bases;
    os << "\nstatic " << (code.returnsFlag() ? "int " : "void ") << name << "(";
    for (const Buffer &buffer : code.parameters())
      os << (&buffer == code.buffers.data() ? "" : ", ") << pointerTo(buffer)
         << bases.emplace_back(locals.fresh(buffer.name + "_words"));
    os << ") {\n";
    declareTemporaries(code.buffers, locals, bases);
    for (unsigned buffer = 0; buffer < code.buffers.size(); ++buffer)
      if (!code.touches(buffer))
        os << "  (void)" << bases[buffer] << ";\n";
    bases.push_back(table);
    const llvm::ArrayRef<Loop> loops = code.loops;
    for (const Loop &loop : loops.take_front(code.sharedLoops()))
      writeCLoop(os, loop, code, {name, bases, locals}, vectors);

    std::vector<std::string> tests;
    for (auto [buffer, base] : llvm::zip(code.buffers, bases))
      if (buffer.testedForZero)
        tests.push_back(formatv("{0}({1}, {2})", vectors.zeroTest(), base, buffer.words));
    std::string flag = llvm::join(tests, " | ");
    if (code.rounds() > 1)
      flag = writeRounds(name, code, bases, locals, flag);
    os << (flag.empty() ? "" : "  return " + flag + ";\n") << "}\n";
  }

  /// Returns the variable that gathers `test` over all the rounds, if there is a test.
  std::string writeRounds(const std::string &name, const Code &code, std::vector<std::string> bases,
                          CNames &locals, const std::string &test) {
    const std::string round = locals.fresh("turn"), flag = test.empty() ? "" : locals.fresh("flag");
    if (!flag.empty())
      os << "  int " << flag << " = 0;\n";
    os << formatv("  for (long {0} = 0; {0} < {1}; ++{0}) {{\n", round, code.rounds());
    for (auto [buffer, base] : llvm::zip(code.buffers, bases))
      if (buffer.roundStride != 0)
        base = formatv("({0} + ({1} + {2} * {3}))", base, buffer.firstRound(code.rounds()), round,
                       buffer.roundStride);
    std::string body;
    llvm::raw_string_ostream stream(body);
    for (const Loop &loop : llvm::drop_begin(code.loops, code.sharedLoops()))
      writeCLoop(stream, loop, code, {name, bases, locals}, vectors);
    if (!flag.empty())
      stream << "  " << flag << " |= " << test << ";\n";
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(body).rtrim(), '\n'))
      os << "  " << line << "\n";
    os << "  }\n";
    return flag;
  }

  const Build &build;
  const Description description;
  CNames globals;
  CVectors vectors;
  std::string text;
  llvm::raw_string_ostream os{text};
};

} // namespace

std::string emitC(const Build &build) { return CWriter(build).run(); }

} // namespace bfly
