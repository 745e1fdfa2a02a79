// The summaries of a program's routines. Each is derived when it is first asked for, and kept.

#pragma once

#include "arith/Summary.h"
#include "ir/Derivation.h"
#include "ir/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace bfly {

class Arithmetic {
public:
  explicit Arithmetic(const Program &program) : program(program) {}

  /// Checks the program's own routines, used or not. A multiplier is checked here on as many
  /// constants as a budget allows, and later on each that it is used with.
  llvm::Error checkDefinitions();

  /// Checks a routine in the same way, and gives what was derived. If `exactly`, a reducer of
  /// 32-bit words is run to find its exact results.
  llvm::Expected<Derivation> derive(RoutineId id, bool exactly);

  /// A routine with a constant, which is ignored if it takes none. Null if its `where` clause
  /// refuses the constant. A multiplier of the prelude that cannot be proved for a constant is
  /// passed over likewise.
  llvm::Expected<const Summary *> summary(RoutineId id, int64_t constant);

  /// For a routine whose constant the compiler is free to pick, a summary for each of 1, 2, 4 and
  /// so on that it accepts. A routine that takes no constant has just one.
  llvm::Expected<std::vector<const Summary *>> variants(RoutineId id);

  /// The routines of a kind that the program lets the compiler choose, its own first.
  std::vector<RoutineId> eligible(RoutineKind kind) const;

  const Program &program;

private:
  llvm::DenseMap<std::pair<RoutineId, int64_t>, std::unique_ptr<Summary>> summaries;
};

} // namespace bfly
