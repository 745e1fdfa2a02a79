// Runs ANTLR's lexer and parser, within the limits on a program's size and depth.

#include "dsl/Parse.h"

#include "dsl/SyntaxErrors.h"
#include "dsl/TreeBuilder.h"
#include "source/Characters.h"

#include "BflyLexer.h"

namespace bfly {

llvm::Expected<syntax::File> parse(llvm::StringRef text) {
  // ANTLR counts characters and refuses bad UTF-8. Showing it one stray character for each byte
  // outside ASCII makes its offsets ours, and lets comments be in any encoding.
  std::string ascii = text.str();
  for (size_t at = 0; at < ascii.size(); ++at)
    if (size_t length = blankLength(text.drop_front(at)))
      ascii.replace(at, length, length, ' ');
    else if (ascii[at] & 0x80)
      ascii[at] = '\x7F';

  antlr4::ANTLRInputStream characters(ascii);
  grammar::BflyLexer lexer(&characters);
  antlr4::CommonTokenStream tokens(&lexer);
  BFLY_CHECK(checkTokens(tokens, text));

  grammar::BflyParser parser(&tokens);
  FirstSyntaxError listener(text);
  parser.removeErrorListeners();
  parser.addErrorListener(&listener);
  try {
    return buildTree(*parser.program(), text);
  } catch (const antlr4::ParseCancellationException &) {
    return listener.take();
  }
}

} // namespace bfly
