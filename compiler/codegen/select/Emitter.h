// Appends instructions to a loop's body. Equal constants and equal operations are shared.

#pragma once

#include "target/Code.h"

#include <map>

namespace bfly {

/// Values are positions in the body.
class Emitter {
public:
  Emitter(const Target &target, VectorType type, const Pass &pass)
      : target(target), type(type), loop{pass, {}} {}

  unsigned add(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, llvm::StringRef suffix);
  /// One word for all lanes, or one for each lane, or one for each lane of each iteration.
  unsigned constant(std::vector<Word> words);
  unsigned operate(const InstructionRow &row, llvm::ArrayRef<unsigned> operands,
                   unsigned distance = 0);
  unsigned apply(WordOp op, llvm::ArrayRef<unsigned> operands);
  /// With a constant, which for a shift is the distance. Does nothing for a shift by 0.
  unsigned applyWith(WordOp op, unsigned value, int64_t operand);
  unsigned shuffle(llvm::ArrayRef<unsigned> operands, std::vector<int> mask);
  /// Shares an equal shuffle.
  unsigned shuffleOnce(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands,
                       std::vector<int> mask);
  /// As `Instruction::ByteShuffle`. Does nothing if no byte moves.
  unsigned shuffleBytes(unsigned value, std::vector<int> mask);
  /// Shifts each lane left by its own distance.
  unsigned shiftEach(unsigned value, llvm::ArrayRef<unsigned> distances);
  /// The bits that those shifts push out.
  unsigned overflowOfEach(unsigned value, llvm::ArrayRef<unsigned> distances);
  /// The bitwise or of one value or more.
  unsigned join(llvm::ArrayRef<unsigned> values);

  /// The lanes that a block has.
  unsigned lanesInBlock() const { return std::min(type.lanes, 8 * blockBytes / type.word.bits); }
  /// If a mask moves whole blocks, the one that each comes from. The second operand's follow the
  /// first's.
  std::optional<llvm::SmallVector<unsigned, 4>> blocksOf(llvm::ArrayRef<int> mask) const;

  Instruction &operator[](unsigned value) { return loop.body[value]; }

  const Target &target;
  const VectorType type;
  Loop loop;
  /// What the names of new values start with.
  std::string name;

private:
  unsigned powersOfTwo(llvm::ArrayRef<unsigned> exponents);

  std::map<std::vector<Word>, unsigned> constants;
  std::map<std::tuple<const InstructionRow *, std::array<unsigned, maxOperands>, unsigned>,
           unsigned>
      operations;
  std::map<std::tuple<Instruction::Kind, std::vector<unsigned>, std::vector<int>>, unsigned>
      shuffles;
};

} // namespace bfly
