// An instruction set, as data. Selection, every cost and the scheduler's model all read these rows.

#pragma once

#include "target/Shuffles.h"

namespace bfly {

class Platform;
struct Loop;

struct Target {
  llvm::StringRef name;
  /// How LLVM makes machine code for it.
  const Platform *platform = nullptr;
  /// What it needs beyond the least processor of that platform, as LLVM spells it: "+a,+b".
  llvm::StringRef features = {};

  /// The widths of its widest and its narrowest registers, and how many there are. The widest is 0
  /// for a target that computes one word at a time.
  unsigned vectorBits = 0;
  unsigned leastVectorBits = 0;
  unsigned registers = 0;
  /// Whether LLVM is sure to pick just the instructions that the rows name. Then bfly plans the
  /// registers too, and otherwise it leaves them to LLVM.
  bool plansRegisters = false;

  std::vector<Unit> units;
  /// It needs at least `add`, `sub` and `mullo` for each type of word. A routine may be used on the
  /// target if these rows can cover it.
  std::vector<InstructionRow> instructions;
  std::vector<BroadcastRow> broadcasts = {};
  std::vector<DoubleWordRow> doubleWords = {};
  PackingRows packing = {};
  /// The first that can do a mask is taken. The last must do any.
  std::vector<ShuffleRow> shuffles;
  /// The shuffles that the layout may use on vectors of 2^laneBits words. Together they must reach
  /// every order of the bits. Of those that cost the same, it prefers the earlier.
  std::vector<BitShuffle> (*offerShuffles)(unsigned laneBits, WordType word) = nullptr;
  /// Improves the selected instructions of a loop, in ways that no single row can. May be null.
  void (*rewrite)(Loop &loop, const Target &target) = nullptr;

  /// Such a target's code is for small machines and for people. It has a loop for each level, in
  /// place where it can be, and keeps the twiddles and the order of operations as the program has
  /// them.
  bool isScalar() const { return vectorBits == 0; }
  unsigned lanes(WordType word) const { return isScalar() ? 1 : vectorBits / word.bits; }
  /// In bytes, of tables and of buffers on the stack.
  unsigned alignment() const { return std::max(vectorBits, leastVectorBits) / 8; }
  /// The type of the register that holds a value, of which it may use only the first few lanes.
  VectorType registerFor(VectorType type) const {
    return {type.word, std::max(type.lanes, leastVectorBits / type.word.bits)};
  }

  /// The row that is just this operation, or null.
  const InstructionRow *rowFor(WordOp op, WordType word) const;
  const ShuffleRow &rowFor(llvm::ArrayRef<int> mask, WordType word) const;
  /// Null if it has no double words of this type.
  const DoubleWordRow *doublesOf(WordType word) const;
  unsigned costOf(const Work &work) const;
  /// What `offerShuffles` gives, each once and with its cost.
  std::vector<BitShuffle> bitShuffles(unsigned laneBits, WordType word) const;
};

} // namespace bfly
