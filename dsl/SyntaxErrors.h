// Syntax errors in the user's terms, in place of ANTLR's.

#pragma once

#include "source/SourceError.h"

#include "antlr4-runtime.h"

namespace bfly {

/// Reads every token, and refuses stray characters, other languages' operators, too many tokens,
/// and brackets that nest too deep.
llvm::Error checkTokens(antlr4::CommonTokenStream &tokens, llvm::StringRef text);

/// Keeps the first error and cancels the parse, since the rest are mostly its echoes.
class FirstSyntaxError : public antlr4::BaseErrorListener {
public:
  explicit FirstSyntaxError(llvm::StringRef text) : text(text) {}

  void syntaxError(antlr4::Recognizer *recognizer, antlr4::Token *token, size_t line, size_t column,
                   const std::string &message, std::exception_ptr cause) override;

  llvm::Error take() { return llvm::make_error<SourceError>(std::move(diagnostic)); }

private:
  llvm::StringRef text;
  Diagnostic diagnostic;
};

} // namespace bfly
