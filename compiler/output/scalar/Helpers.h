// The small functions of a scalar C file: one for each word operation and each routine in use.
//
// Every word is a signed integer. As in reference code, a shift right keeps the sign and a cast
// keeps the low bits. C leaves both to the implementation, so the file checks them as it compiles.

#pragma once

#include "ir/Routine.h"
#include "output/c/Names.h"

#include <map>

namespace bfly {

class Helpers {
public:
  /// It takes the names that it needs from `globals`. Those of routines start with the module's.
  Helpers(CNames &globals, std::string module, WordType word);

  /// An operation, as a call. The distance of a shift is its last operand. `constant` is the value
  /// of one operand, if the compiler can see it.
  std::string apply(WordOp op, llvm::ArrayRef<std::string> operands,
                    std::optional<Word> constant = {});
  /// The function for a routine. It takes the inputs, and then `Routine::variableConstants`.
  std::string functionFor(const Routine &routine, int64_t q);
  std::string literal(Word value) const;

  /// All that was asked for, each before its users.
  std::string definitions() const;

  const WordType word;
  const std::string type;

private:
  /// Defines an entry of the table, and those that it calls, and gives its name.
  std::string define(llvm::StringRef key);
  std::string substitute(llvm::StringRef rest);
  std::string bodyOf(const Routine &routine, llvm::ArrayRef<std::string> parameters);

  CNames &globals;
  const std::string module;
  /// By the keys of the table.
  llvm::StringMap<std::string> names;
  llvm::StringSet<> defined;
  std::map<const Routine *, std::string> routines;
  std::string text;
};

} // namespace bfly
