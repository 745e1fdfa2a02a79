// The derived meaning of a program's routines, worked out once and kept.

#pragma once

#include "excess/BinaryFunction.h"
#include "excess/UnaryFunction.h"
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

  /// A reducer that aims at `constant`, or a multiplier by it. Null if its `where` clause refuses.
  /// A multiplier of the prelude that cannot be proved for a constant is passed over likewise.
  llvm::Expected<const UnaryFunction *> unary(RoutineId id, int64_t constant);
  /// The forms of a routine of two words. A subtractor that takes a constant has one for each of
  /// 1, 2, 4 and so on that it accepts, and any other routine has just one.
  llvm::Expected<llvm::ArrayRef<BinaryFunction>> binaries(RoutineId id);
  /// The first form of a routine that has one.
  llvm::Expected<const BinaryFunction *> binary(RoutineId id);

  /// The routines of a kind that the compiler may choose, the program's own first.
  std::vector<RoutineId> eligible(RoutineKind kind) const;
  /// What one use of a routine costs, or of a plain sum if there is none.
  int64_t cost(std::optional<RoutineId> id) const;

  const Program &program;

private:
  llvm::DenseMap<std::pair<RoutineId, int64_t>, std::unique_ptr<UnaryFunction>> unaries;
  std::map<RoutineId, std::vector<BinaryFunction>> forms;
};

} // namespace bfly
