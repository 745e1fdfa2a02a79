// What the targets' rewrites of a loop share: they build a new body from the old, in which a value
// may be split over two vectors.

#pragma once

#include "target/Code.h"

namespace bfly {

class Rewriter {
protected:
  Rewriter(llvm::ArrayRef<Instruction> old, const Target &target);

  /// Two vectors, each with the double words of half the lanes.
  using Halves = std::array<unsigned, 2>;

  /// Keeps an old instruction. `moved` has the new position of each before it.
  unsigned copy(Instruction instruction, llvm::ArrayRef<unsigned> moved);
  /// A new instruction, which belongs where `source` did.
  unsigned add(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, llvm::StringRef suffix);
  unsigned operate(const InstructionRow &row, llvm::ArrayRef<unsigned> operands,
                   llvm::StringRef suffix);
  Halves combine(const InstructionRow &row, Halves a, Halves b);
  /// Lane i of the result is lane pick(i) of the operands, numbered across both.
  unsigned shuffle(llvm::ArrayRef<unsigned> operands, llvm::function_ref<unsigned(unsigned)> pick,
                   llvm::StringRef suffix);
  /// The even lanes of one vector, and the odd lanes of another.
  unsigned blend(unsigned even, unsigned odd, llvm::StringRef suffix);

  /// The two Carry instructions of a double one, and later, what they carry.
  Halves startCarry();
  void endCarry(Halves carries, Halves carried);

  const llvm::ArrayRef<Instruction> old;
  const Target &target;
  /// For each old instruction, how many use it.
  std::vector<unsigned> users;
  /// The old instruction that is being rewritten.
  const Instruction *source = nullptr;
  std::vector<Instruction> body;
};

} // namespace bfly
