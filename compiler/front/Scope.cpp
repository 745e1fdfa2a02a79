// Defining and looking up names, with errors for a name that is unknown or of the wrong kind.

#include "front/Scope.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

llvm::Error Scope::define(syntax::Token name, const Symbol &symbol) {
  if (!symbols.try_emplace(name.text, symbol).second)
    return errorAt(name.loc(), "'" + name.text + "' is already defined");
  return llvm::Error::success();
}

const Symbol *Scope::find(llvm::StringRef name) const {
  auto found = symbols.find(name);
  if (found != symbols.end())
    return &found->second;
  return outer ? outer->find(name) : nullptr;
}

llvm::Expected<Symbol> Scope::lookup(syntax::Token name, llvm::ArrayRef<Symbol::Kind> kinds,
                                     llvm::StringRef what,
                                     std::vector<std::string> builtins) const {
  if (const Symbol *symbol = find(name.text)) {
    if (llvm::is_contained(kinds, symbol->kind))
      return *symbol;
    if (symbol->kind == Symbol::Unavailable)
      return errorAt(name.loc(), "'" + name.text + "' does not apply to q = " +
                                     toString(symbol->value) + ": its 'where' clause fails");
    return errorAt(name.loc(), "'" + name.text + "' is not " + what);
  }
  std::vector<std::string> known = std::move(builtins);
  for (const Scope *scope = this; scope; scope = scope->outer)
    for (const auto &[key, symbol] : scope->symbols)
      if (llvm::is_contained(kinds, symbol.kind))
        known.push_back(key.str());
  llvm::sort(known);
  return errorAt(name.loc(), "unknown name '" + name.text + "': expected " + what,
                 suggestName(name.text, known));
}

llvm::Expected<RoutineId> Scope::lookupReducer(syntax::Token name, const Program &program) const {
  BFLY_TRY(Symbol symbol, lookup(name, Symbol::Routine, "a reducer"));
  const Routine &routine = program.routines[symbol.index()];
  if (routine.kind == RoutineKind::Narrowing)
    return errorAt(name.loc(), "'" + name.text + "' takes a double word, and this is a word",
                   "only the compiler applies it, to sums of products");
  if (routine.kind != RoutineKind::Reducer)
    return errorAt(name.loc(), "'" + name.text + "' is not a reducer");
  return symbol.index();
}

bool Scope::isConstant(const syntax::Expr &expr) const {
  if (expr.kind == syntax::Expr::Name) {
    const Symbol *symbol = find(expr.token.text);
    return !symbol || symbol->kind != Symbol::Variable;
  }
  return llvm::all_of(expr.operands, [&](const syntax::Expr &e) { return isConstant(e); });
}

} // namespace bfly
