// Writes each instruction of a loop as one C statement.

#include "output/c/Loop.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

bool takesZero(const Pattern &pattern) {
  return pattern.op &&
         (CVectors::takesZero(*pattern.op) || llvm::any_of(pattern.children, takesZero));
}

class LoopWriter {
public:
  LoopWriter(llvm::raw_ostream &os, const Loop &loop, const Code &code, CScope scope,
             CVectors &vectors)
      : os(os), body(loop.body), trips(loop.pass.trips), code(code), scope(std::move(scope)),
        vectors(vectors), lane(this->scope.names.fresh("k")), zero(this->scope.names.fresh("zero")),
        isVector(body.size()) {
    findSteps();
  }

  void run() {
    open("");
    for (auto [level, count] : llvm::enumerate(trips)) {
      if (level + 1 == trips.size())
        declareCarries();
      counters.push_back(scope.names.fresh("i" + std::to_string(level)));
      open(formatv("for (long {0} = 0; {0} < {1}; ++{0}) ", counters.back(), count));
    }
    if (trips.empty())
      declareCarries();
    if (llvm::any_of(body, [](const Instruction &instruction) {
          return instruction.kind == Instruction::Operation && takesZero(*instruction.row->pattern);
        }))
      line() << formatv("const {0} {1} = {2};\n", vectors.wideType(), zero, vectors.hiddenZero());

    for (auto [number, step] : llvm::enumerate(steps))
      if (number % 2 == 0)
        writeVectorStep(step);
      else
        writeLaneStep(step);
    for (auto [instruction, name] : llvm::zip(body, names))
      if (instruction.kind == Instruction::Carry)
        line() << name << " = " << vectorOf(instruction.carried) << ";\n";
    while (depth > 1)
      close();
  }

private:
  /// Even steps move whole vectors, and odd ones compute. Each instruction takes the first it can.
  void findSteps() {
    std::vector<unsigned> stepOf;
    for (auto [position, instruction] : llvm::enumerate(body)) {
      const bool computes = instruction.kind == Instruction::Operation;
      unsigned step = 0;
      for (unsigned other : llvm::concat<const unsigned>(instruction.operands, instruction.after))
        step = std::max(step, stepOf[other]);
      step += step % 2 != computes;
      stepOf.push_back(step);
      steps.resize(std::max<size_t>(steps.size(), step + 1));
      if (instruction.kind == Instruction::Carry)
        isVector[instruction.carried] = true;
      else if (instruction.kind != Instruction::Constant)
        steps[step].push_back(position);

      isVector[position] = isVector[position] || !computes;
      for (unsigned operand : instruction.operands)
        isVector[operand] = isVector[operand] || stepOf[operand] != step;
      const bool hasValue = !llvm::is_contained(
          {Instruction::Store, Instruction::Check, Instruction::Constant}, instruction.kind);
      names.push_back(hasValue ? scope.names.fresh(instruction.name) : "");
    }
  }

  void declareCarries() {
    for (auto [instruction, name] : llvm::zip(body, names))
      if (instruction.kind == Instruction::Carry)
        line() << vectors.vectorType() << " " << name << " = {{0}};\n";
  }

  void writeVectorStep(llvm::ArrayRef<unsigned> step) {
    for (unsigned position : step) {
      const Instruction &instruction = body[position];
      llvm::SmallVector<std::string, 2> arguments;
      if (instruction.touchesMemory())
        arguments.push_back("&" + elementOf(instruction.access, ""));
      for (unsigned operand : instruction.operands)
        arguments.push_back(vectorOf(operand));
      if (instruction.kind == Instruction::Shuffle && arguments.size() == 1)
        arguments.push_back(vectorOf(instruction.operands[0]));
      if (instruction.kind == Instruction::Check)
        arguments.push_back(boundOf(instruction));
      line();
      if (!names[position].empty())
        os << "const " << vectors.vectorType() << " " << names[position] << " = ";
      os << callOf(instruction, arguments) << ";\n";
    }
  }

  void writeLaneStep(llvm::ArrayRef<unsigned> step) {
    for (unsigned position : step)
      if (isVector[position])
        line() << vectors.vectorType() << " " << names[position]
               << (code.target->registerFor(code.type) != code.type ? " = {{0}};\n" : ";\n");
    open(formatv("for (int {0} = 0; {0} < {1}; ++{0}) ", lane, code.type.lanes));
    for (unsigned position : step) {
      const Instruction &instruction = body[position];
      line() << (isVector[position] ? "" : "const " + vectors.wordType() + " ") << wordOf(position)
             << " = " << expressionOf(*instruction.row->pattern, instruction) << ";\n";
    }
    close();
  }

  /// A part of an instruction's pattern, on the words of one lane.
  std::string expressionOf(const Pattern &pattern, const Instruction &instruction) {
    if (!pattern.op)
      return wordOf(instruction.operands[pattern.operand]);
    llvm::SmallVector<std::string, 3> arguments;
    for (const Pattern &child : pattern.children)
      arguments.push_back(expressionOf(child, instruction));
    if (info(*pattern.op).family == WordOpInfo::Shift)
      arguments.push_back(std::to_string(instruction.distance));
    if (CVectors::takesZero(*pattern.op))
      arguments.push_back(zero);
    return vectors.operation(*pattern.op) + "(" + llvm::join(arguments, ", ") + ")";
  }

  std::string callOf(const Instruction &instruction, llvm::ArrayRef<std::string> arguments) {
    return vectors.functionFor(instruction) + "(" + llvm::join(arguments, ", ") + ")";
  }

  std::string vectorOf(unsigned position) {
    const Instruction &instruction = body[position];
    return instruction.kind == Instruction::Constant
               ? callOf(instruction, "&" + elementOf(instruction.access, ""))
               : names[position];
  }

  std::string wordOf(unsigned position) const {
    if (body[position].kind == Instruction::Constant)
      return elementOf(body[position].access, " + " + lane);
    return isVector[position] ? names[position] + ".lane[" + lane + "]" : names[position];
  }

  /// The index is summed first: with a negative stride, a partial sum may lie outside the array.
  std::string elementOf(const Access &access, const std::string &more) const {
    std::string index = std::to_string(access.offset);
    for (auto [stride, counter] : llvm::zip(access.strides, counters))
      if (stride != 0)
        index += formatv(" {0} {1} * {2}", stride < 0 ? "-" : "+", std::abs(stride), counter);
    return scope.bases[access.buffer] + "[" + index + more + "]";
  }

  std::string boundOf(const Instruction &check) const {
    const int64_t ones = check.type.word.modulus() - 1;
    return formatv(R"({0}u, {1}u, "{2}: {3} is outside {4}\n")", check.bound.lo & ones,
                   std::min(check.bound.hi - check.bound.lo, ones), scope.function, check.subject,
                   toString(check.bound));
  }

  llvm::raw_ostream &line() { return os.indent(2 * depth); }
  void open(const std::string &head) {
    line() << head << "{\n";
    ++depth;
  }
  void close() {
    --depth;
    line() << "}\n";
  }

  llvm::raw_ostream &os;
  const std::vector<Instruction> &body;
  llvm::ArrayRef<unsigned> trips;
  const Code &code;
  CScope scope;
  CVectors &vectors;
  const std::string lane;
  const std::string zero;

  std::vector<std::vector<unsigned>> steps;
  /// For each instruction. A value that stays within one loop over the lanes is a single word.
  std::vector<bool> isVector;
  std::vector<std::string> names;
  std::vector<std::string> counters;
  unsigned depth = 1;
};

} // namespace

void writeCLoop(llvm::raw_ostream &os, const Loop &loop, const Code &code, CScope scope,
                CVectors &vectors) {
  LoopWriter(os, loop, code, std::move(scope), vectors).run();
}

} // namespace bfly
