// What each name of a program stands for.

#pragma once

#include "dsl/Syntax.h"
#include "ir/Program.h"

#include "llvm/ADT/StringMap.h"

namespace bfly {

struct Symbol {
  enum Kind {
    Param,
    Routine,
    /// A routine or butterfly whose `where` clause fails for this q.
    Unavailable,
    Butterfly,
    Transform,
    /// A ring or a basis.
    Basis,
    Type,
    /// Held as the order of `type`.
    Order,
    /// Inside a definition: a constant, as a term of its formula.
    Formula,
    /// Inside a definition: a value known only at run time.
    Variable,
    /// Inside a kernel: the ring's variable.
    Indeterminate,
  };
  Kind kind = Param;
  /// A parameter's value, or an index into wherever this kind is kept.
  Integer value = 0;
  bfly::Type type = {};

  unsigned index() const { return static_cast<unsigned>(value); }
};

class Scope {
public:
  explicit Scope(const Scope *outer = nullptr) : outer(outer) {}

  /// A name may hide one of an outer scope, but not repeat one of its own.
  llvm::Error define(syntax::Token name, const Symbol &symbol);
  const Symbol *find(llvm::StringRef name) const;

  /// Finds a name of one of the given kinds. `what` names them in errors, as in "a reducer".
  /// `builtins` are further names to suggest for a misspelling.
  llvm::Expected<Symbol> lookup(syntax::Token name, llvm::ArrayRef<Symbol::Kind> kinds,
                                llvm::StringRef what, std::vector<std::string> builtins = {}) const;
  llvm::Expected<RoutineId> lookupReducer(syntax::Token name, const Program &program) const;

  /// Whether an expression mentions no variable.
  bool isConstant(const syntax::Expr &expr) const;

private:
  const Scope *outer;
  llvm::StringMap<Symbol> symbols;
};

} // namespace bfly
