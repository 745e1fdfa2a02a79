#include "harness/Terms.h"

#include "oracle/Oracle.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>

namespace harness {
namespace {

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

constexpr int Negation = 6;

int precedence(const std::string &token) {
  static const std::map<std::string, int> table{
      {"||", 1}, {"&&", 2}, {"<", 3}, {"<=", 3}, {">", 3}, {">=", 3}, {"==", 3},
      {"!=", 3}, {"+", 4},  {"-", 4}, {"*", 5},  {"/", 5}, {"%", 5},  {"^", 7}};
  return table.contains(token) ? table.at(token) : -1;
}

Integer modulo(Integer a, Integer m) { return (a % m + m) % m; }
Integer floorOf(Integer a, Integer b) { return b < 0 ? floorOf(-a, -b) : (a - modulo(a, b)) / b; }

/// With no modulus, 0.
Integer power(Integer base, Integer exponent, Integer modulus) {
  if (exponent < 0)
    return power(oracle::invert(modulo(base, modulus), modulus), -exponent, modulus);
  if (exponent == 0)
    return 1;
  Integer half = power(base, exponent / 2, modulus), last = exponent % 2 ? base : 1;
  return modulus ? modulo(half * half % modulus * (last % modulus), modulus) : half * half * last;
}

Integer logarithm(Integer a) { return a < 2 ? 0 : 1 + logarithm(a / 2); }

Integer apply(const std::string &name, Integer a, Integer b, Integer c) {
  const std::map<std::string, std::function<Integer()>> table{
      {"||", [&] { return a || b; }},
      {"&&", [&] { return a && b; }},
      {"<", [&] { return a < b; }},
      {"<=", [&] { return a <= b; }},
      {">", [&] { return a > b; }},
      {">=", [&] { return a >= b; }},
      {"==", [&] { return a == b; }},
      {"!=", [&] { return a != b; }},
      {"+", [&] { return a + b; }},
      {"-", [&] { return a - b; }},
      {"*", [&] { return a * b; }},
      {"/", [&] { return a / b; }},
      {"%", [&] { return modulo(a, b); }},
      {"^", [&] { return power(a, b, 0); }},
      {"floor", [&] { return floorOf(a, b); }},
      {"ceil", [&] { return -floorOf(-a, b); }},
      {"round", [&] { return floorOf(2 * a + b, 2 * b); }},
      {"centre", [&] { return modulo(a + b / 2, b) - b / 2; }},
      {"center", [&] { return apply("centre", a, b, c); }},
      {"inverse", [&] { return power(a, -1, b); }},
      {"pow", [&] { return power(a, b, c); }},
      {"log2", [&] { return logarithm(a); }},
      {"min", [&] { return std::min(a, b); }},
      {"max", [&] { return std::max(a, b); }},
      {"gcd", [&] { return std::gcd(int64_t(a), int64_t(b)); }},
      {"bitrev",
       [&] {
         return b == 0 ? a
                       : apply("bitrev", a >> 1, b - 1, 0) % (1 << (b - 1)) + (a % 2 << (b - 1)) +
                             (a >> b << b);
       }},
      {"abs", [&] { return std::max(a, -a); }}};
  if (!table.contains(name))
    throw std::runtime_error("the tests know no function named " + name);
  return table.at(name)();
}

} // namespace

Tokens::Tokens(const std::string &text) {
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    std::string pair = text.substr(at, 2);
    end = at + 1;
    if (pair == "//") {
      end = text.find('\n', at);
    } else if (pair == "/*") {
      end = text.find("*/", at + 2) + 2;
    } else if (!std::isspace(static_cast<unsigned char>(text[at]))) {
      while (isWordCharacter(text[at]) && isWordCharacter(text[end]))
        ++end;
      if (pair == ".." || pair == "->" || (pair.size() == 2 && precedence(pair) > 0))
        ++end;
      words.push_back(text.substr(at, end - at));
    }
  }
}

bool Tokens::take(const std::string &word) {
  bool found = !atEnd() && peek() == word;
  next += found;
  return found;
}

void Tokens::expect(std::initializer_list<const char *> sequence) {
  for (const char *word : sequence)
    if (!take(word))
      throw std::runtime_error("the tests expected '" + std::string(word) + "' before " + peek());
}

Term Tokens::takePrimary() {
  Term term{take()};
  if (term.head == "(") {
    term = takeTerm();
    if (peek() == ",")
      term = {",", {term}};
    while (take(","))
      term.operands.push_back(takeTerm());
    expect({")"});
  } else if (take("(")) {
    do
      term.operands.push_back(takeTerm());
    while (take(","));
    expect({")"});
  }
  while (take("[")) {
    term = {"[", {term, takeTerm()}};
    expect({"]"});
  }
  return term;
}

Term Tokens::takeTerm(int loosest) {
  Term term = take("-") ? Term{"-", {{"0"}, takeTerm(Negation)}} : takePrimary();
  while (precedence(peek()) >= loosest) {
    std::string head = take();
    term = {head, {term, takeTerm(precedence(head) + (head != "^"))}};
  }
  return term;
}

Tokens Tokens::takeDeclaration() {
  Tokens declaration;
  for (bool inBraces = false;;) {
    const std::string &word = declaration.words.emplace_back(take());
    inBraces |= word == "{";
    if (word == (inBraces ? "}" : ";")) {
      take(";");
      return declaration;
    }
  }
}

Integer evaluate(const Term &term, const std::function<Integer(const std::string &)> &lookUp) {
  const std::string &head = term.head;
  if (term.operands.empty() && std::isdigit(head[0]))
    return std::stoull(head, nullptr, head.starts_with("0x") ? 16 : 10);
  if (term.operands.empty())
    return lookUp(head);

  // These take a quotient that need not be whole.
  bool rounds = head == "floor" || head == "ceil" || head == "round";
  std::vector<Integer> values;
  for (const Term &operand : rounds ? term.operands[0].operands : term.operands)
    values.push_back(evaluate(operand, lookUp));
  values.resize(3);
  return apply(head, values[0], values[1], values[2]);
}

} // namespace harness
