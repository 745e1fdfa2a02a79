// One loop of scalar code as C statements.

#pragma once

#include "output/scalar/Tables.h"
#include "target/Code.h"

namespace bfly {

/// The variables of a function. C90 declares them at its top, and each of its loops uses the same.
class Variables {
public:
  enum Kind { Counter, Value, Constant };

  explicit Variables(CNames &locals) : locals(locals) {}
  /// Makes the variable if it is new.
  std::string get(Kind kind, unsigned number);
  std::string declarations(const std::string &wordType) const;

private:
  CNames &locals;
  std::array<std::vector<std::string>, 3> names;
};

struct LoopContext {
  const Code &code;
  int64_t q;
  Helpers &helpers;
  SharedTables &tables;
  Variables &variables;
  /// For each buffer.
  llvm::ArrayRef<std::string> arrays;
};

/// A loop that runs in every round must be inside a loop whose counter is the first.
std::string writeScalarLoop(const Loop &loop, const LoopContext &context);

/// Such as "for (i = 0; i < 8; i++) {".
std::string loopHead(const std::string &counter, int64_t trips);
/// Moves each line in by one step.
std::string indented(llvm::StringRef lines);

} // namespace bfly
