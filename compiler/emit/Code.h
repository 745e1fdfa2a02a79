// A kernel as vector instructions in loops: the last form before LLVM IR.

#pragma once

#include "ir/Plan.h"
#include "target/Target.h"

namespace bfly {

struct Instruction {
  enum Kind {
    Load,
    Broadcast,
    Store,
    /// Loads `words` from the kernel's table.
    Constant,
    Shuffle,
    Operation,
    /// The whole products of the even lanes, each across two lanes. Its `op` is the high product
    /// that has the same signedness.
    EvenProducts,
    /// Zero in the first round of the innermost loop, and then the last round's `carried`.
    Carry,
    /// Stops the program unless its operand is within `bound`.
    Check,
  };
  Kind kind = Operation;
  WordOp op = WordOp::Add;
  /// Positions in the loop's body. A shift has one operand, and a `distance`.
  llvm::SmallVector<unsigned, 2> operands;
  /// The loads and stores that must come first, because they may touch the same words.
  llvm::SmallVector<unsigned, 2> after;
  unsigned distance = 0;
  unsigned carried = 0;
  /// Whether it is arithmetic that the program asks for, rather than a way to prepare for it.
  bool leads = false;
  /// Whether it is a store or a repeated load that only makes up for a lack of registers.
  bool spills = false;
  /// Whether it is a constant that is loaded once, ahead of the loop.
  bool hoisted = false;
  /// The network's stage that it belongs to.
  unsigned stage = 0;
  Access access;
  std::vector<int> mask;
  /// One for each lane of each iteration, or for each lane if all iterations agree.
  std::vector<uint32_t> words;
  Interval bound;
  /// The name of its value, or for a check, of its bound.
  std::string name;

  bool touchesMemory() const { return kind <= Constant; }
};

struct Loop {
  Pass pass;
  std::vector<Instruction> body;

  /// Keeps the instructions at the given positions, in that order.
  void select(llvm::ArrayRef<unsigned> positions);
  /// Drops the instructions that no store or check depends on.
  void prune();
};

struct Code {
  const Target *target = nullptr;
  WordType word;
  unsigned lanes = 1;
  /// The table is addressed as one more buffer after these.
  std::vector<Buffer> buffers;
  std::vector<uint32_t> table;
  std::vector<Loop> loops;
  /// Whether its values fit the registers as they stand, so that LLVM must leave its loads and
  /// stores where they are.
  bool allocated = false;

  /// The lanes of a register, of which the kernel may use only the first few.
  unsigned width() const { return std::max(lanes, target->segmentBits / word.bits); }
  unsigned rounds() const { return loops.back().pass.rounds; }
  /// The loops ahead of those that run in every round.
  size_t sharedLoops() const;
  /// The output and the arguments.
  llvm::ArrayRef<Buffer> parameters() const;
  bool returnsFlag() const;
  Counts counts() const;
};

struct LoweredKernel {
  const Plan *plan = nullptr;
  /// One for each of the plan's phases.
  std::vector<Code> phases;

  Counts counts() const;
};

void print(llvm::raw_ostream &os, const Code &code);

} // namespace bfly
