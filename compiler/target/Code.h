// A kernel as vector instructions in loops: the last form before LLVM IR.

#pragma once

#include "ir/Counts.h"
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
    /// Its `mask` picks among the bytes of one operand, and gives 0 where it is negative.
    ByteShuffle,
    /// Arithmetic, as its `row` says.
    Operation,
    /// Zero in the first iteration of the innermost loop, and then the last one's `carried`.
    Carry,
    /// Stops the program unless its operand is within `bound`.
    Check,
    /// Arithmetic on double words, as `doubleOp` says. None is left once the target has rewritten
    /// the loop.
    Double,
  };
  enum DoubleOp {
    /// Of two signed words.
    Multiply,
    Add,
    Subtract,
    /// One word of a double word.
    Low,
    High,
    /// Its first operand, with the second for its high word.
    SetHigh,
    /// As Carry.
    Carried,
  };
  Kind kind = Operation;
  /// Of its value, or of what it stores or checks.
  VectorType type;
  const InstructionRow *row = nullptr;
  DoubleOp doubleOp = Multiply;
  /// Positions in the loop's body.
  llvm::SmallVector<unsigned, maxOperands> operands;
  /// The loads and stores that must come first, because they may touch the same words.
  llvm::SmallVector<unsigned, 2> after;
  /// For a row with a shift.
  unsigned distance = 0;
  /// If set, this one lane of its last operand stands for all the lanes.
  std::optional<uint8_t> element;
  /// For Carry, a position in the body.
  unsigned carried = 0;
  /// Whether it belongs to the kernel's arithmetic, and not to its loads and shuffles.
  bool computes = false;
  /// Whether it is a store or a repeated load that only makes up for a lack of registers.
  bool spills = false;
  /// Whether it is a constant that is loaded once, ahead of the loop.
  bool hoisted = false;
  /// The network's stage that it belongs to.
  unsigned stage = 0;
  Access access;
  /// For a shuffle, or for a load that picks among its own lanes as it loads.
  std::vector<int> mask;
  /// How many words a broadcast repeats.
  unsigned period = 1;
  /// Set for an access to a packed array, which moves so many of the vector's first bytes. A load
  /// has zeros for the rest, and a broadcast repeats them.
  unsigned bytes = 0;
  /// A store may pass over some bytes of the vector first.
  unsigned skipped = 0;
  /// The verifier must find this very value in the machine code.
  bool isLandmark = false;
  /// One for each lane of each iteration, or for each lane if all iterations agree.
  std::vector<uint32_t> words;
  /// For Check: the range, and the value as the message calls it.
  Interval bound;
  std::string subject;
  /// On a scalar target, what C may write in place of its operation. If it ends a routine, that is
  /// a call, on the routine's inputs and then on those of its constants that are not fixed.
  const Routine *routine = nullptr;
  llvm::SmallVector<unsigned, 2> arguments;
  /// Whether it is a sum or a difference of signed words that fits a signed word.
  bool isSignedSum = false;
  /// The name of its value in IR and C.
  std::string name;

  bool touchesMemory() const { return kind <= Constant; }
  bool is(DoubleOp op) const { return kind == Double && doubleOp == op; }
  bool carries() const { return kind == Carry || is(Carried); }
  bool shuffles() const { return kind == Shuffle || kind == ByteShuffle; }
  /// The row of a shuffle.
  const ShuffleRow &rowIn(const Target &target) const;
  /// Whether it is this one operation and no more.
  bool is(WordOp op) const { return row && row->pattern && row->pattern->isJust(op); }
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
  /// The type of the vectors in its table and its spills.
  VectorType type;
  /// The table is addressed as one more buffer after these.
  std::vector<Buffer> buffers;
  std::vector<uint32_t> table;
  std::vector<Loop> loops;
  /// Whether its values fit the registers as they stand, so that LLVM must leave its loads and
  /// stores where they are.
  bool allocated = false;

  unsigned rounds() const { return loops.back().pass.rounds; }
  /// The loops ahead of those that run in every round.
  size_t sharedLoops() const;
  /// The outputs and the arguments.
  llvm::ArrayRef<Buffer> parameters() const;
  bool returnsFlag() const;
  /// Whether it loads from a buffer, or stores to it.
  bool touches(unsigned buffer) const;
};

struct LoweredKernel {
  const Plan *plan = nullptr;
  /// One for each of the plan's phases.
  std::vector<Code> phases;

  Counts counts() const;
};

void print(llvm::raw_ostream &os, const Code &code);

} // namespace bfly
