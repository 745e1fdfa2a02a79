// Rewrites a loop so that a value may live as two vectors, of its even and its odd lanes.

#include "target/x86/EvenProducts.h"

#include "target/Rewriter.h"
#include "target/x86/Tables.h"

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

bool takesEvenLanes(const Instruction &instruction) {
  return isHighProduct(instruction) || instruction.is(Instruction::Multiply);
}

class Splitter : Rewriter {
public:
  Splitter(llvm::ArrayRef<Instruction> old, const Target &target)
      : Rewriter(old, target), forms(old.size()) {}

  std::vector<Instruction> run() {
    // Whether every user of a value reads it as a factor of even products.
    std::vector<bool> onlyFactor(old.size(), true);
    auto splitsLow = [&](unsigned position) {
      return onlyFactor[position] && isOperation(old[position], {WordOp::MulLow});
    };
    for (unsigned position = old.size(); position-- > 0;)
      for (unsigned operand : old[position].operands)
        if (!takesEvenLanes(old[position]) && !splitsLow(position))
          onlyFactor[operand] = false;

    auto staysApart = [&](unsigned operand) { return forms[operand].high && users[operand] == 1; };
    for (auto [position, instruction] : llvm::enumerate(old)) {
      source = &instruction;
      Forms &result = forms[position];
      if (instruction.kind == Instruction::Double)
        result = onDoubles();
      else if (isHighProduct(instruction))
        result.high = multiplyHigh();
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
      } else if (instruction.is(Instruction::Carried)) {
        endCarry(*forms[position].low, *forms[instruction.carried].low);
      }
    return std::move(body);
  }

private:
  /// Halves are for a value's even lanes and for its odd lanes.
  struct Forms {
    std::optional<unsigned> whole = {};
    /// The words are in the even lanes of both halves, or in the odd lanes of both. For a double
    /// word, these are the same two vectors.
    std::optional<Halves> low = {};
    std::optional<Halves> high = {};
  };

  Forms onDoubles() {
    auto doubles = [](Halves halves) { return Forms{{}, halves, halves}; };
    auto operand = [&](unsigned k) { return *forms[source->operands[k]].low; };
    const DoubleRows &rows = doubleRows(source->type.word);
    switch (source->doubleOp) {
    case Instruction::Multiply:
      reloadOddLanes(source->operands[1]);
      return doubles(multiply(true));
    case Instruction::Add:
      return doubles(combine(rows.add, operand(0), operand(1)));
    case Instruction::Subtract:
      return doubles(combine(rows.subtract, operand(0), operand(1)));
    case Instruction::Low:
      return {.low = operand(0)};
    case Instruction::High:
      return {.high = operand(0)};
    case Instruction::Carried:
      return doubles(startCarry());
    case Instruction::SetHigh:
      break;
    }
    const unsigned word = whole(source->operands[1]);
    return doubles(
        {blend(operand(0)[0], evenLanes(word), ".even"), blend(operand(0)[1], word, ".odd")});
  }

  unsigned copy(Instruction instruction) {
    for (unsigned &other : llvm::concat<unsigned>(instruction.operands, instruction.after))
      other = whole(other);
    for (size_t k = 0, count = instruction.after.size(); k < count; ++k)
      if (const auto twin = reloads.find(instruction.after[k]); twin != reloads.end())
        instruction.after.push_back(twin->second);
    body.push_back(std::move(instruction));
    if (body.back().kind == Instruction::Constant)
      constants.try_emplace(body.back().words, body.size() - 1);
    return body.size() - 1;
  }

  Halves multiply(bool isSigned) {
    const Halves a = low(source->operands[0]), b = low(source->operands[1]);
    return combine(evenProducts(isSigned), a, b);
  }

  Halves multiplyHigh() {
    reloadOddLanes(source->operands[0]);
    return multiply(source->is(WordOp::MulHigh));
  }

  unsigned whole(unsigned position) {
    Forms &value = forms[position];
    if (value.whole)
      return *value.whole;
    const unsigned lanes = source->type.lanes;
    // With AVX-512 one shuffle gathers the high words. Otherwise it takes a shuffle and a blend.
    if (!value.high)
      value.whole = blend((*value.low)[0], evenLanes((*value.low)[1]), ".low");
    else if (target.vectorBits > 2 * segmentBits)
      value.whole = shuffle(
          *value.high, [&](unsigned lane) { return lane % 2 * lanes + (lane | 1); }, ".high");
    else
      value.whole = blend(oddLanes((*value.high)[0]), (*value.high)[1], ".high");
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

  /// A load can bring the odd lanes down by itself, with no port for shuffles. There are loads to
  /// spare for one factor of a product, but not for both.
  void reloadOddLanes(unsigned position) {
    Forms &value = forms[position];
    const VectorType type = old[position].type;
    if (old[position].kind != Instruction::Load || old[position].bytes != 0 || value.low ||
        target.registerFor(type) != type)
      return;
    Instruction twin = body[*value.whole];
    for (unsigned lane = 0; lane < type.lanes; ++lane)
      twin.mask.push_back(static_cast<int>(lane | 1));
    twin.name += ".down";
    value.low = {*value.whole, reloads[*value.whole] = body.size()};
    body.push_back(std::move(twin));
  }

  /// Copies each even lane into the odd lane above it.
  unsigned evenLanes(unsigned value) {
    return shuffle(value, [](unsigned lane) { return lane & ~1U; }, ".up");
  }

  /// Copies each odd lane into the even lane below it.
  unsigned oddLanes(unsigned value) {
    if (body[value].kind == Instruction::Broadcast && body[value].bytes == 0)
      return value;
    if (body[value].kind != Instruction::Constant)
      return shuffle(value, [](unsigned lane) { return lane | 1; }, ".down");
    Instruction constant = body[value];
    for (size_t lane = 0; lane < constant.words.size(); lane += 2)
      constant.words[lane] = constant.words[lane + 1];
    auto known = constants.find(constant.words);
    return known != constants.end() ? known->second : copy(std::move(constant));
  }

  /// For each old instruction.
  std::vector<Forms> forms;
  std::map<std::vector<uint32_t>, unsigned> constants;
  /// For a new load, the load of its odd lanes. A store must wait for both.
  std::map<unsigned, unsigned> reloads;
};

} // namespace

void useEvenProducts(Loop &loop, const Target &target) {
  if (llvm::none_of(loop.body, takesEvenLanes))
    return;
  loop.body = Splitter(loop.body, target).run();
  loop.prune();
}

} // namespace bfly::x86
