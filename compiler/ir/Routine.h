// Arithmetic that a program defines over words.

#pragma once

#include "ir/Formula.h"
#include "ir/Word.h"

#include <array>

namespace bfly {

/// An index into Program::routines.
using RoutineId = unsigned;

enum class RoutineKind {
  Reducer,
  Multiplier,
  Product,
  /// A reducer from a double word to a word. Its two inputs are the high word and the low one.
  Narrowing,
  Adder,
  Subtractor,
};

/// The keyword that declares it.
llvm::StringRef toString(RoutineKind kind);

/// The kind whose job it does. A narrowing reducer finishes a sum of products.
constexpr RoutineKind roleOf(RoutineKind kind) {
  return kind == RoutineKind::Narrowing ? RoutineKind::Product : kind;
}

/// One value of a routine.
struct WordNode {
  enum Kind { Input, Constant, Operation };

  Kind kind = Input;
  WordType type;
  /// For an input, its position among the routine's.
  unsigned input = 0;
  /// For a constant, its value.
  Formula::Id constant = 0;
  /// For an operation, what it does to which earlier nodes. An operand of another type is read as
  /// signed, and then wraps into this one: so a narrower word takes the low bits of a wider one.
  WordOp op = WordOp::Add;
  llvm::SmallVector<unsigned, 3> operands = {};
  llvm::SMLoc loc = {};
};

/// A straight-line function of some words, and perhaps of one constant, such as a twiddle.
struct Routine {
  /// The least and the greatest value of a range.
  using Bounds = std::array<Formula::Id, 2>;

  struct Input {
    std::string name;
    WordType type;
    /// The values that the routine is meant for.
    Bounds domain = {};
  };

  RoutineKind kind = RoutineKind::Reducer;
  std::string name;
  llvm::SMLoc loc;
  /// Its declaration, in the text of the program or of the prelude.
  llvm::StringRef text;
  /// Whether the program lets the compiler pick it unasked. `use` narrows this.
  bool eligible = true;
  bool fromPrelude = false;
  /// A reducer's result is congruent to this times its input.
  int64_t factor = 1;
  std::vector<Input> inputs;
  /// Empty if it takes no constant.
  std::string constantName;
  /// A reducer's constant is the low end of this result's range. For later results, the program has
  /// copies of the reducer.
  unsigned aimsAt = 0;

  /// Its constants and bounds, as functions of the constant that it takes.
  Formula formula;
  /// A `where` clause that depends on the constant.
  std::optional<Formula::Id> condition;
  /// The range that the program says its results lie in.
  std::optional<Bounds> claim;
  /// Operands come first, and the last node is the result.
  std::vector<WordNode> nodes;

  WordType resultType() const { return nodes.back().type; }
  /// Whether it takes one word, and all its values have so many bits.
  bool isUnaryIn(unsigned bits) const;
  /// The constant nodes whose values depend on the constant that it takes.
  llvm::SmallVector<unsigned, 2> variableConstants() const;
};

/// A routine with its constant filled in.
struct Instance {
  const Routine *routine = nullptr;
  int64_t constant = 0;
  /// The value of each constant node.
  std::vector<Word> words;
  /// For each input.
  std::vector<Interval> domains;
  std::optional<Interval> claim;
};

/// Whether the routine's `where` clause holds for a constant.
llvm::Expected<bool> accepts(const Routine &routine, int64_t constant);

/// Fails if the routine does not accept the constant, or a value is no word.
llvm::Expected<Instance> instantiate(const Routine &routine, int64_t constant);

/// Runs the routine on one value for each input.
Word evaluate(const Instance &instance, llvm::ArrayRef<int64_t> inputs);

} // namespace bfly
