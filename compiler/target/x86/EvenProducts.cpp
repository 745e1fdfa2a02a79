// Rewrites a loop so that a value may live as two vectors, of its even and its odd lanes.

#include "target/x86/EvenProducts.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace bfly::x86 {
namespace {

/// Whether it is one of these operations, on vectors of 32-bit words.
bool isOperation(const Instruction &instruction, std::initializer_list<WordOp> ops) {
  return instruction.type.word.bits == 32 && instruction.type.lanes > 1 &&
         llvm::any_of(ops, [&](WordOp op) { return instruction.is(op); });
}

bool isHighProduct(const Instruction &instruction) {
  return isOperation(instruction, {WordOp::MulHigh, WordOp::MulHighUnsigned});
}

class Splitter {
public:
  Splitter(std::vector<Instruction> old, Loop &loop, Level level)
      : old(std::move(old)), body(loop.body), gathersAtOnce(level == Avx512),
        forms(this->old.size()) {}

  void run() {
    // Whether every user of a value reads it as a factor of even products.
    std::vector<bool> onlyFactor(old.size(), true);
    std::vector<unsigned> users(old.size());
    auto splitsLow = [&](unsigned position) {
      return onlyFactor[position] && isOperation(old[position], {WordOp::MulLow});
    };
    for (unsigned position = old.size(); position-- > 0;)
      for (unsigned operand : old[position].operands) {
        ++users[operand];
        if (!isHighProduct(old[position]) && !splitsLow(position))
          onlyFactor[operand] = false;
      }

    auto staysApart = [&](unsigned operand) { return forms[operand].high && users[operand] == 1; };
    for (auto [position, instruction] : llvm::enumerate(old)) {
      source = &instruction;
      Forms &result = forms[position];
      if (isHighProduct(instruction))
        result.high = multiply(instruction.is(WordOp::MulHigh));
      else if (splitsLow(position))
        result.low = multiply(false);
      else if (isOperation(instruction, {WordOp::Add, WordOp::Sub}) &&
               llvm::all_of(instruction.operands, staysApart))
        result.high = combine(*instruction.row, *forms[instruction.operands[0]].high,
                              *forms[instruction.operands[1]].high);
      else
        result.whole = copy(instruction);
    }
    for (auto [position, instruction] : llvm::enumerate(old))
      if (instruction.kind == Instruction::Carry) {
        const unsigned carried = whole(instruction.carried);
        body[*forms[position].whole].carried = carried;
      }
  }

private:
  /// Two vectors, for a value's even lanes and for its odd lanes.
  using Halves = std::array<unsigned, 2>;

  struct Forms {
    std::optional<unsigned> whole;
    /// The words are in the even lanes of both halves, or in the odd lanes of both.
    std::optional<Halves> low;
    std::optional<Halves> high;
  };

  unsigned copy(Instruction instruction) {
    for (unsigned &other : llvm::concat<unsigned>(instruction.operands, instruction.after))
      other = whole(other);
    body.push_back(std::move(instruction));
    if (body.back().kind == Instruction::Constant)
      constants.try_emplace(body.back().words, body.size() - 1);
    return body.size() - 1;
  }

  Halves multiply(bool isSigned) {
    const Halves a = low(source->operands[0]), b = low(source->operands[1]);
    return combine(evenProducts(isSigned), a, b);
  }

  Halves combine(const InstructionRow &row, Halves a, Halves b) {
    Halves result;
    for (unsigned half : {0, 1}) {
      result[half] = add(Instruction::Operation, {a[half], b[half]}, half == 0 ? ".even" : ".odd");
      body.back().row = &row;
    }
    return result;
  }

  unsigned whole(unsigned position) {
    Forms &value = forms[position];
    if (!value.whole) {
      const unsigned even = gathersAtOnce ? (*value.high)[0] : oddLanes((*value.high)[0]);
      value.whole = add(Instruction::Shuffle, {even, (*value.high)[1]}, ".high");
      const unsigned lanes = body.back().type.lanes;
      for (unsigned lane = 0; lane < lanes; ++lane)
        body.back().mask.push_back(static_cast<int>(lane % 2 * lanes + (lane | gathersAtOnce)));
    }
    return *value.whole;
  }

  Halves low(unsigned position) {
    Forms &value = forms[position];
    if (!value.low && value.high)
      value.low = {oddLanes((*value.high)[0]), oddLanes((*value.high)[1])};
    else if (!value.low)
      value.low = {*value.whole, oddLanes(*value.whole)};
    return *value.low;
  }

  /// Copies each odd lane into the even lane below it.
  unsigned oddLanes(unsigned value) {
    if (body[value].kind == Instruction::Broadcast)
      return value;
    if (body[value].kind != Instruction::Constant) {
      const unsigned result = add(Instruction::Shuffle, {value}, ".down");
      for (unsigned lane = 0; lane < body.back().type.lanes; ++lane)
        body.back().mask.push_back(static_cast<int>(lane | 1));
      return result;
    }
    Instruction constant = body[value];
    for (size_t lane = 0; lane < constant.words.size(); lane += 2)
      constant.words[lane] = constant.words[lane + 1];
    auto known = constants.find(constant.words);
    return known != constants.end() ? known->second : copy(std::move(constant));
  }

  unsigned add(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, const char *suffix) {
    Instruction &instruction = body.emplace_back();
    instruction.kind = kind;
    instruction.type = body[operands[0]].type;
    instruction.operands.assign(operands.begin(), operands.end());
    instruction.computes = source->computes;
    instruction.stage = source->stage;
    instruction.name = source->name + suffix;
    return body.size() - 1;
  }

  const std::vector<Instruction> old;
  std::vector<Instruction> &body;
  /// Whether one shuffle gathers the high halves. Otherwise it takes a shuffle and a blend.
  bool gathersAtOnce;
  /// For each old instruction.
  std::vector<Forms> forms;
  std::map<std::vector<uint32_t>, unsigned> constants;
  const Instruction *source = nullptr;
};

} // namespace

void splitHighProducts(Loop &loop, Level level) {
  if (llvm::none_of(loop.body, isHighProduct))
    return;
  Splitter(std::exchange(loop.body, {}), loop, level).run();
  loop.prune();
}

} // namespace bfly::x86
