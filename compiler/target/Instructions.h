// The rows of a target's table: what each instruction computes, and what it takes to run it.

#pragma once

#include "ir/Word.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace bfly {

/// A class of instructions that every core treats alike, such as all the shifts.
struct Unit {
  enum Kind : uint8_t { Simple, Multiply, Shuffle };

  /// How reports count it.
  Kind kind = Simple;
  /// What one instruction costs. Every search minimises sums of these. A plain sum is 8, which
  /// leaves room for finer differences.
  unsigned cost = 0;
  /// Whether its result takes several cycles, so that other work should come before its user.
  bool isSlow = false;
};

/// A position in `Target::units`.
using UnitId = uint8_t;

/// The most vectors that one instruction may read. The scheduler keeps room for so many.
constexpr unsigned maxOperands = 3;

/// What running a row takes.
struct Work {
  /// The unit of each machine instruction. Most rows have one, and some stand for a short sequence.
  llvm::SmallVector<UnitId, 8> units = {};
  /// A bit for each operand that the instruction can read straight from memory. It reads at most
  /// one so.
  uint8_t memoryOperands = 0;
  /// The registers that it needs for masks and partial results.
  uint8_t scratch = 0;
  /// The operand whose register the result overwrites, if there is one.
  std::optional<uint8_t> tied = {};
};

/// What an instruction computes in each lane: a tree of word operations, with the instruction's
/// operands at its leaves. So a multiply-add, a + b c, is `{Add, {0, {MulLow, {1, 2}}}}`.
struct Pattern {
  /// A leaf.
  Pattern(int operand) : operand(operand) {}
  Pattern(WordOp op, std::vector<Pattern> children) : op(op), children(std::move(children)) {}
  /// The operation itself, on operands 0, 1 and so on.
  Pattern(WordOp op);

  unsigned operand = 0;
  std::optional<WordOp> op;
  /// The distance of a shift is no child, but a field of the instruction. So there is at most one
  /// shift in a pattern.
  std::vector<Pattern> children;

  /// Whether it is this one operation and no more.
  bool isJust(WordOp wanted) const;
  bool shifts() const;
  /// Its operations as the language calls them, innermost first: "mullo.add".
  std::string name() const;
};

struct InstructionRow {
  using Builder = llvm::Value *(*)(llvm::IRBuilderBase &, llvm::ArrayRef<llvm::Value *> operands);

  /// For people: LLVM picks the machine instruction from the IR.
  llvm::StringRef mnemonic;
  WordType word;
  /// A row whose lanes are not independent has none, and only `Target::rewrite` can bring it in.
  std::optional<Pattern> pattern;
  Work work;
  /// Writes it in IR. The distance of a shift comes as a last operand. Without this, the IR spells
  /// out its pattern.
  Builder build = nullptr;
  /// Whether its last operand may be one lane of a register, which stands for all the lanes. Its
  /// last two operands must commute.
  bool takesElement = false;

  std::string name() const { return pattern ? pattern->name() : mnemonic.str(); }
};

/// The work to spread a loaded word over all lanes. Without a row, the load does it.
struct BroadcastRow {
  WordType word;
  Work work;
};

/// Says that a target can multiply words of a type into double words, and add those up. Its
/// `rewrite` then replaces each `Instruction::Double`.
struct DoubleWordRow {
  WordType word;
  /// Whether one instruction multiplies two neighbouring lanes and adds the products.
  bool takesPairs = false;
};

/// Instructions that speed up the packing of 16-bit words. Each may be null.
struct PackingRows {
  /// Makes bytes of words below 256. Each block of 16 has those of that block of the first operand,
  /// and then of the second.
  const InstructionRow *narrow = nullptr;
  /// Multiplies bytes by signed bytes, and adds each two neighbouring products in a word.
  const InstructionRow *bytePairs = nullptr;
  /// Multiplies signed words, and adds each two neighbouring products in a double word.
  const InstructionRow *wordPairs = nullptr;
};

} // namespace bfly
