// Reads the polynomial of a ring as a sum of powers, and matches it to a kind of ring.

#include "front/Rings.h"

#include "front/Constants.h"
#include "front/Rules.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

using bfly::syntax::Expr;

namespace bfly {
namespace {

/// Each exponent, with its coefficient.
using Terms = std::map<Integer, int>;

struct PolynomialReader {
  const syntax::Ring &definition;
  const Scope &scope;
  Terms terms = {};
  Given degree = {-1};

  llvm::Error unknownPolynomial() const {
    return errorAt(definition.polynomial.start,
                   llvm::formatv("the ring's polynomial must be {0}^n + 1, {0}^n - 1, "
                                 "{0}^n - {0}^(n/2) + 1 or {0}^n - {0} - 1",
                                 definition.variable.text));
  }

  bool isVariable(const Expr &expr) const {
    return expr.kind == Expr::Name && expr.token.text == definition.variable.text;
  }

  llvm::Error read(const Expr &expr, int sign) {
    const llvm::StringRef op = expr.kind == Expr::Binary ? expr.token.text : "";
    if (op == "+" || op == "-") {
      BFLY_CHECK(read(expr.operands[0], sign));
      return read(expr.operands[1], op == "+" ? sign : -sign);
    }
    Given exponent{isVariable(expr), expr.start};
    if (op == "^" && isVariable(expr.operands[0])) {
      exponent.loc = expr.operands[1].start;
      BFLY_TRY(exponent.value, evaluateConstant(expr.operands[1], scope));
    } else if (!isVariable(expr) && expr.token.text != "1") {
      return unknownPolynomial();
    }
    if (terms.empty() || exponent.value > degree.value)
      degree = exponent;
    terms[exponent.value] += sign;
    return llvm::Error::success();
  }
};

} // namespace

llvm::Expected<Ring> buildRing(const syntax::Ring &definition, const Scope &scope, WordType word) {
  PolynomialReader reader{definition, scope};
  BFLY_CHECK(reader.read(definition.polynomial, 1));
  BFLY_TRY(Integer q, evaluateConstant(definition.modulus, scope));
  const Integer n = reader.degree.value;
  const std::pair<RingKind, Terms> known[] = {
      {RingKind::Negacyclic, {{n, 1}, {0, 1}}},
      {RingKind::Cyclic, {{n, 1}, {0, -1}}},
      {RingKind::Trinomial, {{n, 1}, {n / 2, -1}, {0, 1}}},
      {RingKind::Prime, {{n, 1}, {1, -1}, {0, -1}}},
  };
  for (const auto &[kind, terms] : known)
    if (terms == reader.terms || n < 2)
      return makeRing(kind, {q, definition.modulus.start}, reader.degree, word);
  return reader.unknownPolynomial();
}

} // namespace bfly
