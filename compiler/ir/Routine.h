// Arithmetic that a program defines over words.

#pragma once

#include "ir/Formula.h"
#include "ir/Word.h"

#include <array>

namespace bfly {

/// An index into Program::routines.
using RoutineId = unsigned;

enum class RoutineKind { Reducer, Multiplier, Product, Adder, Subtractor };

/// The keyword that declares it.
llvm::StringRef toString(RoutineKind kind);

struct WordNode {
  enum Kind { Input, Constant, Operation };
  Kind kind = Input;
  WordOp op = WordOp::Add;
  /// The input's position, the constant's term, or the operation's two operands.
  unsigned a = 0;
  unsigned b = 0;
  llvm::SMLoc loc;
};

/// A straight-line function of one or two words, and perhaps of one constant.
struct Routine {
  using Bounds = std::array<Formula::Term, 2>;

  RoutineKind kind = RoutineKind::Reducer;
  std::string name;
  llvm::SMLoc loc;
  /// Whether the compiler may pick it unasked. `use` narrows this.
  bool eligible = true;
  bool fromPrelude = false;
  /// A reducer's result is congruent to this times its input.
  int64_t factor = 1;

  std::vector<std::string> inputNames;
  /// Empty if it takes no constant.
  std::string constantName;
  Formula formula;
  /// A `where` clause that depends on the constant.
  std::optional<Formula::Term> condition;
  std::vector<Bounds> domains;
  std::optional<Bounds> claim;
  /// Operands come first, and the last node is the result.
  std::vector<WordNode> nodes;
};

/// A routine with its constant filled in.
struct Instance {
  const Routine *routine = nullptr;
  WordType word;
  int64_t constant = 0;
  /// The value of each constant node.
  std::vector<Word> words;
  std::vector<Interval> domains;
  std::optional<Interval> claim;
};

llvm::Expected<bool> accepts(const Routine &routine, int64_t constant);
/// Fails if the routine does not accept the constant, or a value is no word.
llvm::Expected<Instance> instantiate(const Routine &routine, int64_t constant, WordType word);

Word evaluate(const Instance &instance, int64_t a, int64_t b = 0);

} // namespace bfly
