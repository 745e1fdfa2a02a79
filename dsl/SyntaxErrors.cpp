// Says what was expected where parsing stopped, with a fix for the usual slips.

#include "dsl/SyntaxErrors.h"

#include "dsl/Parse.h"
#include "source/Characters.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include "BflyLexer.h"

using bfly::grammar::BflyLexer;
using llvm::SMLoc;
using llvm::StringRef;

namespace bfly {
namespace {

struct ForeignOperator {
  llvm::StringLiteral sign;
  llvm::StringLiteral fix;
};

/// Operators of C and Python, and what stands for them here.
constexpr ForeignOperator foreignOperators[] = {
    {"**", "write a power with '^', as in 2^16"},
    {"&", "write and(x, y) for the bits of words, c % 2^k for the low bits of a constant, or '&&' "
          "between conditions"},
    {"|", "write or(x, y) for the bits of words, or '||' between conditions"},
    {"~", "write xor(x, -1) to flip the bits of a word"},
    {"?", "a routine cannot branch: make a mask with cmpgt(x, y) or cmpeq(x, y), and apply it with "
          "and(mask, z)"},
};

/// What to write for a character that was pasted from a paper or belongs to another language.
std::string replacementFor(StringRef rest) {
  if (rest.starts_with("#"))
    return "start a comment with '//'";
  if (rest.starts_with("\"") || rest.starts_with("'"))
    return "a path stands between two double quotes, as in import \"ring.bfly\";";
  if (rest.starts_with("."))
    return "numbers are whole, and a range is written LO..HI";
  return llvm::isASCII(rest[0]) ? "" : fixForPasted(rest);
}

/// The tokens that could come next, with whole families named once.
std::vector<std::string> describeExpected(const antlr4::misc::IntervalSet &expected,
                                          const antlr4::dfa::Vocabulary &vocabulary) {
  if (expected.contains(size_t{BflyLexer::IDENTIFIER}))
    return {expected.contains(size_t{BflyLexer::INTEGER}) ? "an expression" : "a name"};
  std::vector<std::string> names;
  for (ssize_t type : expected.toList())
    if (type == BflyLexer::INTEGER)
      names.emplace_back("a number");
    else if (type == BflyLexer::STRING)
      names.emplace_back("a path in double quotes");
    else if (type > 0)
      names.push_back(vocabulary.getLiteralName(type));
  if (llvm::is_contained(names, "'kernel'"))
    return {"a declaration"};
  // After an operand any operator could follow, which tells the reader nothing.
  if (llvm::is_contained(names, "'^'"))
    llvm::erase_if(names, [](StringRef name) {
      return name != "'='" && name != "'->'" && name.find_first_of("+-*/%^<>=&|(") != name.npos;
    });
  return names;
}

std::vector<std::string> keywordsIn(const antlr4::misc::IntervalSet &expected,
                                    const antlr4::dfa::Vocabulary &vocabulary) {
  std::vector<std::string> keywords;
  for (ssize_t type : expected.toList())
    if (type > 0)
      keywords.push_back(StringRef(vocabulary.getLiteralName(type)).trim('\'').str());
  return keywords;
}

} // namespace

llvm::Error checkTokens(antlr4::CommonTokenStream &tokens, StringRef text) {
  unsigned depth = 0;
  for (; tokens.LA(1) != antlr4::Token::EOF; tokens.consume()) {
    const antlr4::Token &token = *tokens.LT(1);
    StringRef rest = text.drop_front(token.getStartIndex());
    SMLoc loc = SMLoc::getFromPointer(rest.begin());
    if (token.getTokenIndex() == maxTokens)
      return errorAt(loc, "the program has more than the limit of " + llvm::Twine(maxTokens) +
                              " names, numbers and signs");
    if (token.getType() == BflyLexer::OPEN_COMMENT)
      return errorAt(loc, "this comment is never closed", "end it with '*/'");
    // Where no operand comes before it, & takes the address of a table.
    const bool opens =
        token.getTokenIndex() > 0 && StringRef("(,").contains(text[tokens.LT(-1)->getStartIndex()]);
    for (const auto &[sign, fix] : foreignOperators)
      if (rest.starts_with(sign) && !(opens && sign == "&") &&
          token.getStopIndex() == token.getStartIndex())
        return errorAt(loc, "there is no operator '" + sign + "'", fix);
    if (token.getType() == BflyLexer::STRAY)
      return errorAt(loc,
                     llvm::isPrint(rest[0])
                         ? "unexpected character '" + rest.take_front() + "'"
                         : llvm::Twine("only comments may leave printable ASCII"),
                     replacementFor(rest));
    if (StringRef("([{").contains(rest[0]) && ++depth > maxNesting)
      return errorAt(loc, "brackets nest deeper than the limit of " + llvm::Twine(maxNesting));
    if (StringRef(")]}").contains(rest[0]) && depth > 0)
      --depth;
  }
  tokens.seek(0);
  return llvm::Error::success();
}

void FirstSyntaxError::syntaxError(antlr4::Recognizer *recognizer, antlr4::Token *token, size_t,
                                   size_t, const std::string &, std::exception_ptr) {
  auto &parser = static_cast<antlr4::Parser &>(*recognizer);
  bool atEnd = token->getType() == antlr4::Token::EOF;
  std::string found = atEnd ? "the end of the file" : "'" + token->getText() + "'";
  diagnostic.loc =
      SMLoc::getFromPointer(atEnd ? text.rtrim().end() : text.data() + token->getStartIndex());

  // Where the parser looked ahead to choose a rule, its expectations are for an earlier token.
  if (token != parser.getCurrentToken()) {
    diagnostic.message = "unexpected " + found;
    throw antlr4::ParseCancellationException();
  }
  antlr4::misc::IntervalSet expected = parser.getExpectedTokens();
  std::vector<std::string> names = describeExpected(expected, parser.getVocabulary());
  diagnostic.message = "expected " + llvm::join(names, " or ") + ", found " + found;
  if (token->getType() == BflyLexer::IDENTIFIER)
    diagnostic.fix = suggestName(token->getText(), keywordsIn(expected, parser.getVocabulary()));

  // A forgotten semicolon belongs to the line before.
  const antlr4::Token *previous = parser.getTokenStream()->LT(-1);
  if (llvm::is_contained(names, "';'") && previous &&
      (atEnd || previous->getLine() < token->getLine())) {
    diagnostic.loc = SMLoc::getFromPointer(text.data() + previous->getStopIndex() + 1);
    diagnostic.message = "expected ';', found " + found;
    diagnostic.fix = "add ';'";
  }
  throw antlr4::ParseCancellationException();
}

} // namespace bfly
