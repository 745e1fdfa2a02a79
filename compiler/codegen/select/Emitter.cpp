// Builds each kind of instruction, and looks for an equal one first.

#include "codegen/select/Emitter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace bfly {

unsigned Emitter::add(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands,
                      llvm::StringRef suffix) {
  Instruction &instruction = loop.body.emplace_back();
  instruction.kind = kind;
  instruction.type = type;
  instruction.operands.assign(operands.begin(), operands.end());
  instruction.name = name + "." + suffix.str();
  return loop.body.size() - 1;
}

unsigned Emitter::constant(std::vector<Word> words) {
  if (words.size() == 1 || std::equal(words.begin() + type.lanes, words.end(), words.begin()))
    words.resize(type.lanes, Word{words[0]});
  auto [entry, isNew] = constants.try_emplace(words, loop.body.size());
  if (isNew) {
    add(Instruction::Constant, {}, "constant");
    loop.body.back().words = std::move(words);
  }
  return entry->second;
}

/// What is shared is, for example, the part of a product that depends on one factor alone.
unsigned Emitter::operate(const InstructionRow &row, llvm::ArrayRef<unsigned> operands,
                          unsigned distance) {
  std::array<unsigned, maxOperands> key{};
  assert(operands.size() <= maxOperands && "a row has more operands than the scheduler holds");
  llvm::copy(operands, key.begin());
  auto [entry, isNew] = operations.try_emplace({&row, key, distance}, loop.body.size());
  if (isNew) {
    add(Instruction::Operation, operands, row.name());
    loop.body.back().type.word = row.word;
    loop.body.back().row = &row;
    loop.body.back().distance = distance;
  }
  return entry->second;
}

unsigned Emitter::apply(WordOp op, llvm::ArrayRef<unsigned> operands) {
  return operate(*target.rowFor(op, type.word), operands);
}

unsigned Emitter::applyWith(WordOp op, unsigned value, int64_t operand) {
  if (info(op).family != WordOpInfo::Shift)
    return apply(op, {value, constant({Word(type.word.read(operand, 0))})});
  return operand == 0 ? value : operate(*target.rowFor(op, type.word), value, operand);
}

unsigned Emitter::shuffle(llvm::ArrayRef<unsigned> operands, std::vector<int> mask) {
  const unsigned value = add(Instruction::Shuffle, operands, "shuffled");
  loop.body[value].mask = std::move(mask);
  return value;
}

unsigned Emitter::shuffleBytes(unsigned value, std::vector<int> mask) {
  if (llvm::equal(mask, llvm::seq<int>(mask.size())))
    return value;
  return shuffleOnce(Instruction::ByteShuffle, value, std::move(mask));
}

unsigned Emitter::shuffleOnce(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands,
                              std::vector<int> mask) {
  auto [entry, isNew] = shuffles.try_emplace({kind, operands.vec(), mask}, loop.body.size());
  if (isNew) {
    add(kind, operands, kind == Instruction::Shuffle ? "shuffled" : "bytes");
    loop.body.back().mask = std::move(mask);
  }
  return entry->second;
}

std::optional<llvm::SmallVector<unsigned, 4>> Emitter::blocksOf(llvm::ArrayRef<int> mask) const {
  const int size = lanesInBlock();
  llvm::SmallVector<unsigned, 4> blocks;
  for (; !mask.empty(); mask = mask.drop_front(size)) {
    if (mask[0] % size != 0 ||
        !llvm::equal(mask.take_front(size), llvm::seq(mask[0], mask[0] + size)))
      return std::nullopt;
    blocks.push_back(mask[0] / size);
  }
  return blocks;
}

unsigned Emitter::powersOfTwo(llvm::ArrayRef<unsigned> exponents) {
  std::vector<Word> words;
  words.reserve(exponents.size());
  for (const unsigned exponent : exponents)
    words.push_back(Word{1} << exponent);
  return constant(std::move(words));
}

unsigned Emitter::shiftEach(unsigned value, llvm::ArrayRef<unsigned> distances) {
  return llvm::all_equal(distances) ? applyWith(WordOp::ShiftLeft, value, distances[0])
                                    : apply(WordOp::MulLow, {value, powersOfTwo(distances)});
}

unsigned Emitter::overflowOfEach(unsigned value, llvm::ArrayRef<unsigned> distances) {
  return llvm::all_equal(distances) && distances[0] != 0
             ? applyWith(WordOp::ShiftRight, value, type.word.bits - distances[0])
             : apply(WordOp::MulHighUnsigned, {value, powersOfTwo(distances)});
}

unsigned Emitter::join(llvm::ArrayRef<unsigned> values) {
  if (values.size() == 1)
    return values[0];
  const unsigned first = join(values.take_front(values.size() / 2));
  return apply(WordOp::Or, {first, join(values.drop_front(values.size() / 2))});
}

} // namespace bfly
