// Writes a routine as a call, and a value with one user where it is used.

#include "output/scalar/Loop.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

namespace bfly {
namespace {

using llvm::formatv;

/// The most operations and calls in one statement.
constexpr unsigned heaviestStatement = 3;

llvm::ArrayRef<unsigned> sourcesOf(const Instruction &instruction) {
  return instruction.routine ? llvm::ArrayRef<unsigned>(instruction.arguments)
                             : instruction.operands;
}

/// Such as "128 * i + j + 64".
std::string linear(llvm::ArrayRef<int64_t> strides, llvm::ArrayRef<std::string> counters,
                   int64_t offset) {
  std::string text;
  auto add = [&](int64_t factor, const std::string &name) {
    if (factor == 0)
      return;
    text += factor > 0 ? (text.empty() ? "" : " + ") : (text.empty() ? "-" : " - ");
    const std::string size = std::to_string(std::abs(factor));
    text += name.empty() ? size : size == "1" ? name : size + " * " + name;
  };
  const bool fallsFirst = llvm::all_of(strides, [](int64_t stride) { return stride <= 0; });
  add(fallsFirst ? offset : 0, "");
  for (auto [stride, counter] : llvm::zip_equal(strides, counters))
    add(stride, counter);
  add(fallsFirst ? 0 : offset, "");
  return text.empty() ? "0" : text;
}

class LoopWriter {
public:
  LoopWriter(const Loop &loop, const LoopContext &context)
      : context(context), helpers(context.helpers), pass(loop.pass), body(loop.body),
        users(body.size()), statementOf(body.size()), lastRead(body.size()), texts(body.size()),
        preludes(pass.trips.size() + 1) {
    for (unsigned depth = 0; depth < pass.trips.size() + (pass.rounds > 1); ++depth)
      counters.push_back(context.variables.get(Variables::Counter, depth));
    countUsers();
    formStatements();
  }

  std::string run() {
    std::string text;
    for (unsigned position = 0; position < body.size(); ++position)
      if (users[position] != 0)
        text += write(position);
    for (auto [position, instruction] : llvm::enumerate(body))
      if (instruction.kind == Instruction::Carry)
        text += texts[position] + " = " + texts[instruction.carried] + ";\n";

    for (size_t depth = pass.trips.size(); depth > 0; --depth)
      text = formatv("{0}{1}}\n", loopHead(ownCounters()[depth - 1], pass.trips[depth - 1]),
                     indented(text.insert(0, preludes[depth])))
                 .str();
    return preludes[0] + text;
  }

private:
  llvm::ArrayRef<std::string> ownCounters() const {
    return llvm::ArrayRef(counters).take_back(pass.trips.size());
  }

  /// The inside of a routine has no user. A value that is carried counts as having several.
  void countUsers() {
    for (const Instruction &instruction : body)
      if (instruction.kind == Instruction::Carry) {
        users[instruction.carried] = 2;
        lastRead[instruction.carried] = body.size();
      }
    for (size_t position = body.size(); position-- > 0;) {
      users[position] += body[position].kind == Instruction::Store;
      for (const unsigned source : sourcesOf(body[position]))
        users[source] += users[position] != 0;
    }
  }

  /// From the last on, each value joins the statement of its one user while that is light enough. A
  /// load must not pass a store.
  void formStatements() {
    std::vector<unsigned> weights(body.size());
    std::iota(statementOf.begin(), statementOf.end(), 0);
    unsigned nextStore = body.size();
    for (unsigned position = body.size(); position-- > 0;) {
      const Instruction &instruction = body[position];
      if (users[position] == 0)
        continue;
      const bool computes = instruction.kind == Instruction::Operation;
      const unsigned user = lastRead[position];
      if (instruction.kind == Instruction::Store)
        nextStore = position;
      else if (users[position] == 1 && instruction.kind != Instruction::Carry &&
               (computes ? weights[user] < heaviestStatement : user <= nextStore))
        statementOf[position] = user;
      weights[statementOf[position]] += computes;
      for (const unsigned source : sourcesOf(instruction))
        lastRead[source] = std::max(lastRead[source], statementOf[position]);
    }
  }

  std::string write(unsigned position) {
    const Instruction &instruction = body[position];
    if (instruction.kind == Instruction::Constant)
      return "";
    if (instruction.kind == Instruction::Store)
      return wordAt(instruction.access) + (instruction.bytes != 0 ? " = (uint8_t)" : " = ") +
             textOf(instruction.operands[0]) + ";\n";
    if (instruction.kind == Instruction::Carry) {
      texts[position] = context.variables.get(Variables::Value, freeFrom.size());
      freeFrom.push_back(UINT_MAX);
      preludes[std::max<size_t>(pass.trips.size(), 1) - 1] += texts[position] + " = 0;\n";
      return "";
    }
    texts[position] =
        instruction.touchesMemory() ? wordAt(instruction.access) : expressionOf(instruction);
    if (statementOf[position] != position)
      return "";
    auto free = llvm::find_if(freeFrom, [&](unsigned from) { return from <= position; });
    if (free == freeFrom.end())
      free = freeFrom.emplace(free);
    *free = lastRead[position];
    const std::string variable = context.variables.get(Variables::Value, free - freeFrom.begin());
    return variable + " = " + std::exchange(texts[position], variable) + ";\n";
  }

  std::string wordAt(const Access &access) const {
    const Buffer &buffer = context.code.buffers[access.buffer];
    llvm::SmallVector<int64_t, 4> strides(pass.rounds > 1 ? 1 : 0, buffer.roundStride);
    strides.append(access.strides);
    return context.arrays[access.buffer] + "[" +
           linear(strides, counters, access.offset + buffer.firstRound(pass.rounds)) + "]";
  }

  std::string expressionOf(const Instruction &instruction) {
    std::vector<std::string> operands;
    if (const Routine *routine = instruction.routine) {
      const std::string function = helpers.functionFor(*routine, context.q);
      for (auto [index, argument] : llvm::enumerate(instruction.arguments))
        operands.push_back(
            textOf(argument, formatv("{0}_c{1}", function, index + 1 - routine->inputs.size())));
      return function + "(" + llvm::join(operands, ", ") + ")";
    }

    const WordOp op = *instruction.row->pattern->op;
    std::optional<Word> constant;
    for (const unsigned operand : instruction.operands) {
      operands.push_back(textOf(operand));
      if (body[operand].words.size() == 1)
        constant = body[operand].words[0];
    }
    if (instruction.row->pattern->shifts())
      operands.push_back(std::to_string(instruction.distance));
    if (!instruction.isSignedSum)
      return helpers.apply(op, operands, constant);
    return formatv("({0})({1} {2} {3})", helpers.type, operands[0], op == WordOp::Add ? '+' : '-',
                   operands[1]);
  }

  /// `table` names the one for a constant that is in none yet.
  std::string textOf(unsigned position, const std::string &table = "constants") {
    if (texts[position].empty())
      texts[position] = constantOf(body[position], table);
    return texts[position];
  }

  /// A constant is read in the innermost loop that it changes with.
  std::string constantOf(const Instruction &constant, const std::string &table) {
    if (constant.words.size() == 1)
      return helpers.literal(constant.words[0]);
    Pass changes;
    llvm::SmallVector<int64_t, 3> strides(pass.trips.size());
    size_t depth = 0;
    for (size_t loop = strides.size(); loop-- > 0;) {
      const bool moves = constant.access.strides[loop] != 0;
      strides[loop] = moves ? changes.iterations() : 0;
      changes.trips.insert(changes.trips.begin(), moves ? pass.trips[loop] : 1);
      depth = std::max(depth, moves ? loop + 1 : 0);
    }
    std::vector<Word> words(changes.iterations());
    for (auto [turn, word] : llvm::enumerate(words))
      word = context.code.table[changes.address(constant.access, turn)];

    const SharedTables::Run run = context.tables.find(words, table);
    for (int64_t &stride : strides)
      stride *= run.step;
    const std::string variable = context.variables.get(Variables::Constant, constants++);
    preludes[depth] +=
        formatv("{0} = {1}{2}[{3}];\n", variable, run.isNegated ? "(" + helpers.type + ")-" : "",
                run.table, linear(strides, ownCounters(), run.first));
    return variable;
  }

  const LoopContext &context;
  Helpers &helpers;
  const Pass &pass;
  const std::vector<Instruction> &body;
  /// That of the rounds, if it runs in them, and then its own.
  std::vector<std::string> counters;

  // For each instruction. A statement goes by the position of the instruction that it ends with.
  std::vector<unsigned> users;
  std::vector<unsigned> statementOf;
  std::vector<unsigned> lastRead;
  std::vector<std::string> texts;

  /// For each variable in use, the statement from which it may take another value.
  std::vector<unsigned> freeFrom;
  unsigned constants = 0;
  /// What comes first inside so many loops.
  std::vector<std::string> preludes;
};

} // namespace

std::string Variables::get(Kind kind, unsigned number) {
  constexpr llvm::StringLiteral counters = "ijkl";
  std::vector<std::string> &own = names[kind];
  while (own.size() <= number)
    own.push_back(locals.fresh(kind == Counter
                                   ? counters.substr(own.size() % counters.size(), 1).str()
                                   : (kind == Value ? "t" : "w") + std::to_string(own.size())));
  return own[number];
}

std::string Variables::declarations(const std::string &wordType) const {
  constexpr size_t perLine = 16;
  std::string text;
  for (auto [kind, own] : llvm::enumerate(names))
    for (llvm::ArrayRef<std::string> rest = own; !rest.empty();
         rest = rest.drop_front(std::min(perLine, rest.size())))
      text += (kind == Counter ? "long" : wordType) + " " +
              llvm::join(rest.take_front(perLine), ", ") + ";\n";
  return text;
}

std::string writeScalarLoop(const Loop &loop, const LoopContext &context) {
  return LoopWriter(loop, context).run();
}

std::string loopHead(const std::string &counter, int64_t trips) {
  return formatv("for ({0} = 0; {0} < {1}; {0}++) {{\n", counter, trips);
}

std::string indented(llvm::StringRef lines) {
  std::string text;
  for (; !lines.empty(); lines = lines.split('\n').second)
    text += (lines[0] == '\n' ? "" : "  ") + lines.split('\n').first.str() + "\n";
  return text;
}

} // namespace bfly
