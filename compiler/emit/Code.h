// A kernel as vector instructions in loops: the last form before LLVM IR.

#pragma once

#include "ir/Plan.h"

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
    /// Zero in the first round of the innermost loop, and then the last round's `carried`.
    Carry,
    /// Stops the program unless its operand is within `bound`.
    Check,
  };
  Kind kind = Operation;
  WordOp op = WordOp::Add;
  /// Positions in the loop's body. A shift has one operand, and a `distance`.
  llvm::SmallVector<unsigned, 2> operands;
  unsigned distance = 0;
  unsigned carried = 0;
  /// Whether it is arithmetic that the program asks for, rather than a way to prepare for it.
  bool leads = false;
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
};

struct Code {
  unsigned lanes = 1;
  /// The table is addressed as one more buffer after these.
  std::vector<Buffer> buffers;
  std::vector<uint32_t> table;
  std::vector<Loop> loops;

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
