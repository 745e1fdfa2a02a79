// The derived meaning of a program's routines, worked out once and kept.

#pragma once

#include "excess/BinaryFunction.h"
#include "excess/UnaryFunction.h"
#include "ir/Program.h"

namespace bfly {

class Arithmetic {
public:
  explicit Arithmetic(const Program &program) : program(program) {}

  /// Checks the program's own routines, used or not. Those that take a constant are checked here
  /// on a few, and later on each that they are used with.
  llvm::Error checkDefinitions();

  /// A reducer that aims at `constant`, or a multiplier by it. Null if its `where` clause refuses.
  llvm::Expected<const UnaryFunction *> unary(RoutineId id, int64_t constant);
  llvm::Expected<const BinaryFunction *> binary(RoutineId id);

  /// The routines of a kind that the compiler may choose, the program's own first.
  std::vector<RoutineId> eligible(RoutineKind kind) const;

  const Program &program;

private:
  std::map<std::pair<RoutineId, int64_t>, std::optional<UnaryFunction>> unaries;
  std::map<RoutineId, BinaryFunction> binaries;
};

} // namespace bfly
