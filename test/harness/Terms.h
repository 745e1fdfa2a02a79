// The tokens, expressions and constants of the language, for Reader.cpp. It expects a valid
// program, and shares nothing with the compiler's front end.

#ifndef BFLY_TEST_HARNESS_TERMS_H
#define BFLY_TEST_HARNESS_TERMS_H

#include <functional>
#include <string>
#include <vector>

namespace harness {

/// A number, a name, an operator on its operands, or a call. Indexing is the operator "[", and a
/// tuple ",".
struct Term {
  std::string head;
  std::vector<Term> operands{};
};

class Tokens {
public:
  explicit Tokens(const std::string &text);

  bool atEnd() const { return next == words.size(); }
  const std::string &peek() const { return words.at(next); }
  std::string take() { return words.at(next++); }
  /// Takes the next token only if it is this one.
  bool take(const std::string &word);
  /// Takes each of these in turn.
  void expect(std::initializer_list<const char *> sequence);

  /// Stops before an operator that binds less tightly than `loosest`.
  Term takeTerm(int loosest = 0);
  /// Takes up to the `;` or the `}` that ends a declaration.
  Tokens takeDeclaration();

private:
  Tokens() = default;
  Term takePrimary();

  std::vector<std::string> words;
  size_t next = 0;
};

using Integer = __int128;

Integer evaluate(const Term &term, const std::function<Integer(const std::string &)> &lookUp);

} // namespace harness

#endif
