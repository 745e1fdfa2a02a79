// Summarises a cone by algebra. Each word is a polynomial over the integers, known mod 2^16.
//
// What a polynomial cannot express becomes a new symbol with a range: a remainder r of N mod 2^k,
// or a quotient h with 2^k h = N - r. Congruent N share their r, which is why the two low halves
// of a Montgomery product cancel. Where the code compares, saturates or wraps, the proof splits
// into cases on the sign of a polynomial, and each case must give the same value mod q.

#include "verify/Cone.h"
#include "verify/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <utility>
#include <vector>

namespace bfly::verify {
namespace {

constexpr unsigned maxCases = 64;

struct Bounds {
  Integer lo;
  Integer hi;

  void narrow(const Bounds &other) {
    lo = std::max(lo, other.lo);
    hi = std::min(hi, other.hi);
  }
  void add(const Bounds &other) { *this = {lo + other.lo, hi + other.hi}; }
  Bounds times(Integer factor) const {
    return factor < 0 ? Bounds{hi * factor, lo * factor} : Bounds{lo * factor, hi * factor};
  }
};

Bounds hull(std::initializer_list<Integer> values) { return {std::min(values), std::max(values)}; }

struct Symbol {
  enum Kind { Leaf, Remainder, Quotient };
  Kind kind;
  Bounds bounds;
  /// A remainder is congruent to `source` mod `modulus`, a power of two. A quotient is
  /// source / modulus exactly.
  Polynomial source;
  Integer modulus;
};

/// A polynomial as factor * form + constant. The form has coprime coefficients, the first of them
/// positive, so all polynomials that rise and fall together share it.
struct Split {
  Polynomial form;
  Integer factor;

  explicit Split(const Polynomial &value) : form(value) {
    form.constant = 0;
    for (const Monomial &term : llvm::reverse(form.terms)) {
      const Integer common = gcd(factor, term.coefficient);
      factor = term.coefficient < 0 ? -common : common;
    }
    for (Monomial &term : form.terms)
      term.coefficient = floorDiv(term.coefficient, factor);
  }
};

/// One path through the cone. `choices` gives the outcome of each open comparison in turn, and
/// grows by `false` where it runs out.
class Case {
public:
  explicit Case(std::vector<bool> &choices) : choices(choices) {}

  /// The cone's result mod 2^16.
  std::optional<Polynomial> run(const Cone &cone);
  /// Holds for every input in this case. Empty bounds show that there is none.
  Bounds bound(const Polynomial &value) const;
  /// Fills in the constant and terms, if mod q the value depends on the leaves alone.
  bool express(Polynomial value, Field field, Summary &summary) const;

private:
  std::optional<Polynomial> apply(Op op, const Polynomial &x, const Polynomial &y);
  std::optional<Polynomial> applyBitwise(Op op, const Polynomial &x, const Polynomial &y);
  bool atLeast(const Polynomial &x, const Polynomial &y);
  Polynomial greater(const Polynomial &x, const Polynomial &y);
  Polynomial lesser(const Polynomial &x, const Polynomial &y);
  Polynomial read(const Polynomial &word, int32_t base);
  Polynomial remainder(const Polynomial &value, Integer modulus, int32_t base);
  Polynomial quotient(const Polynomial &value, Integer modulus);
  Bounds boundByTerms(Polynomial value) const;
  std::optional<Integer> expandQuotient(Polynomial &value) const;
  Polynomial define(Symbol symbol);

  std::vector<bool> &choices;
  size_t choicesUsed = 0;
  llvm::SmallVector<Symbol, 8> symbols;
  /// What the choices so far say about some forms.
  llvm::SmallVector<std::pair<Polynomial, Bounds>, 4> assumed;
};

Polynomial Case::define(Symbol symbol) {
  symbols.push_back(std::move(symbol));
  return Polynomial::symbol(symbols.size() - 1);
}

/// Replaces the latest quotient by its definition. To stay in the integers this multiplies the
/// value by a factor, which it returns. Definitions use earlier symbols only, so repeats end.
std::optional<Integer> Case::expandQuotient(Polynomial &value) const {
  for (const Monomial &term : llvm::reverse(value.terms)) {
    const Symbol &symbol = symbols[term.x];
    if (!term.isLinear() || symbol.kind != Symbol::Quotient)
      continue;
    const Integer common = gcd(abs(term.coefficient), symbol.modulus);
    Integer factor = floorDiv(symbol.modulus, common);
    const Polynomial rest = value - scale(Polynomial::symbol(term.x), term.coefficient);
    value = scale(rest, factor) + scale(symbol.source, floorDiv(term.coefficient, common));
    return factor;
  }
  return std::nullopt;
}

Bounds Case::boundByTerms(Polynomial value) const {
  Bounds result{value.constant, value.constant};
  auto take = [&](int x) {
    auto *term = llvm::find_if(
        value.terms, [&](const Monomial &other) { return other.x == x && other.isLinear(); });
    return term == value.terms.end() ? 0 : std::exchange(term->coefficient, 0);
  };
  // A factor read with another sign is x + 2^16, so a product c x y may come with d x + e y. That
  // sum is linear in x and in y, and has its extremes at the corners.
  for (const Monomial &term : value.terms) {
    if (term.isLinear())
      continue;
    const Integer d = take(term.x);
    const Integer e = take(term.y);
    const auto [xLo, xHi] = symbols[term.x].bounds;
    const auto [yLo, yHi] = symbols[term.y].bounds;
    auto at = [&](Integer x, Integer y) { return (term.coefficient * y + d) * x + e * y; };
    result.add(hull({at(xLo, yLo), at(xLo, yHi), at(xHi, yLo), at(xHi, yHi)}));
  }
  for (const Monomial &term : value.terms)
    if (term.isLinear())
      result.add(symbols[term.x].bounds.times(term.coefficient));
  return result;
}

Bounds Case::bound(const Polynomial &value) const {
  if (value.isConstant())
    return {value.constant, value.constant};
  Bounds result = boundByTerms(value);
  if (!assumed.empty()) {
    const Split split(value);
    for (const auto &[form, bounds] : assumed) {
      if (form != split.form)
        continue;
      const Bounds scaled = bounds.times(split.factor);
      result.narrow({scaled.lo + value.constant, scaled.hi + value.constant});
    }
  }
  Polynomial expanded = value;
  if (const std::optional<Integer> factor = expandQuotient(expanded)) {
    // The value is an integer, so both ends round inwards.
    const Bounds multiple = bound(expanded);
    result.narrow({ceilDiv(multiple.lo, *factor), floorDiv(multiple.hi, *factor)});
  }
  return result;
}

/// Whether x >= y in this case. If the bounds leave that open, the case splits.
bool Case::atLeast(const Polynomial &x, const Polynomial &y) {
  const Polynomial gap = x - y;
  Bounds bounds = bound(gap);
  if (bounds.lo >= 0 || bounds.hi < 0)
    return bounds.lo >= 0;
  if (choicesUsed == choices.size())
    choices.push_back(false);
  const bool holds = choices[choicesUsed++];
  if (holds)
    bounds.lo = 0;
  else
    bounds.hi = -1;

  const Split split(gap);
  if (split.factor < 0)
    std::swap(bounds.lo, bounds.hi);
  assumed.emplace_back(split.form, Bounds{ceilDiv(bounds.lo - gap.constant, split.factor),
                                          floorDiv(bounds.hi - gap.constant, split.factor)});
  return holds;
}

// Testing both orders first keeps a tie from becoming a case of its own.
Polynomial Case::greater(const Polynomial &x, const Polynomial &y) {
  return bound(y - x).lo >= 0 || !atLeast(x, y) ? y : x;
}
Polynomial Case::lesser(const Polynomial &x, const Polynomial &y) {
  return bound(x - y).lo >= 0 || !atLeast(y, x) ? y : x;
}

/// The integer from `base` to base + modulus - 1 that is congruent to the value.
Polynomial Case::remainder(const Polynomial &value, Integer modulus, int32_t base) {
  Polynomial source(value.constant);
  for (const Monomial &term : value.terms) {
    const Symbol &symbol = symbols[term.x];
    if (term.isLinear() && symbol.kind == Symbol::Remainder && symbol.modulus >= modulus)
      source = source + scale(symbol.source, term.coefficient);
    else
      source.add(term);
  }
  source = source.centred(modulus);

  for (const auto &[index, symbol] : llvm::enumerate(symbols))
    if (symbol.kind == Symbol::Remainder && symbol.modulus == modulus && symbol.bounds.lo == base &&
        symbol.source == source)
      return Polynomial::symbol(index);
  const Bounds bounds = bound(source);
  const Integer wraps = floorDiv(bounds.lo - base, modulus);
  if (wraps == floorDiv(bounds.hi - base, modulus))
    return source - wraps * modulus;
  return define({Symbol::Remainder, {base, modulus + base - 1}, source, modulus});
}

/// The word as an integer from `base` up. A sum that may wrap splits into cases.
Polynomial Case::read(const Polynomial &word, int32_t base) {
  const Integer modulus(wordCount);
  const Bounds bounds = bound(word);
  const Integer wraps = floorDiv(bounds.lo - base, modulus);
  const Integer mostWraps = floorDiv(bounds.hi - base, modulus);
  const bool isSum = llvm::all_of(word.terms, [](const Monomial &term) {
    return term.isLinear() && abs(term.coefficient) == 1;
  });
  if (mostWraps - wraps > (isSum ? 2 : 0))
    return remainder(word, modulus, base);
  Polynomial value = word - wraps * modulus;
  for (Integer done = wraps; done < mostWraps && atLeast(value, base + wordCount); done = done + 1)
    value = value - wordCount;
  return value;
}

/// floor(value / modulus).
Polynomial Case::quotient(const Polynomial &value, Integer modulus) {
  const Bounds bounds = bound(value);
  const Polynomial multiple = value - remainder(value, modulus, 0);
  return define({Symbol::Quotient,
                 {floorDiv(bounds.lo, modulus), floorDiv(bounds.hi, modulus)},
                 multiple,
                 modulus});
}

std::optional<Polynomial> Case::applyBitwise(Op op, const Polynomial &x, const Polynomial &y) {
  if (!y.isConstant())
    return x.isConstant() ? applyBitwise(op, y, x) : std::nullopt;
  // Constants are centred, so all ones is -1.
  const auto mask = y.constant.get();
  if (mask == 0)
    return op == Op::And ? y : x;
  if (mask == -1)
    return op == Op::And ? x : op == Op::Or ? y : y - x;
  if (op == Op::Xor && mask == leastSigned)
    return x + y;
  if (op == Op::And && mask > 0 && llvm::isMask_64(mask))
    return remainder(x, mask + 1, 0);
  return std::nullopt;
}

std::optional<Polynomial> Case::apply(Op op, const Polynomial &x, const Polynomial &y) {
  if (x.isConstant() && y.isConstant())
    return evaluate(op, x.constant.get(), y.constant.get());

  switch (op) {
  case Op::Add:
    return x + y;
  case Op::Sub:
    return x - y;
  case Op::Mul:
    return multiply(x, y);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return applyBitwise(op, x, y);
  case Op::Shl:
    return scale(x, 1 << y.constant.get());
  default:
    break;
  }

  const bool isSigned = llvm::is_contained({Op::MulHighS, Op::MulRound, Op::ShrS, Op::MinS,
                                            Op::MaxS, Op::AddSatS, Op::SubSatS, Op::GreaterS},
                                           op);
  const int32_t base = isSigned ? leastSigned : 0;
  const Polynomial left = read(x, base);
  const Polynomial right = read(y, base);
  switch (op) {
  case Op::MulHighS:
  case Op::MulHighU:
  case Op::MulRound: {
    const std::optional<Polynomial> product = multiply(left, right);
    if (!product)
      return std::nullopt;
    return op == Op::MulRound ? quotient(*product + wordCount / 4, wordCount / 2)
                              : quotient(*product, wordCount);
  }
  case Op::ShrU:
  case Op::ShrS:
    if (right.constant != wordBits - 1)
      return quotient(left, 1 << right.constant.get());
    // The top bit alone is a comparison.
    return (atLeast(left, base + wordCount / 2) ? 1 : 0) - (isSigned ? 1 : 0);
  case Op::MinS:
  case Op::MinU:
    return lesser(left, right);
  case Op::MaxS:
  case Op::MaxU:
    return greater(left, right);
  case Op::AddSatS:
  case Op::AddSatU:
    return lesser(greater(left + right, base), base + wordCount - 1);
  case Op::SubSatS:
  case Op::SubSatU:
    return lesser(greater(left - right, base), base + wordCount - 1);
  case Op::Equal:
    return atLeast(left, right) && atLeast(right, left) ? -1 : 0;
  case Op::GreaterS:
  case Op::GreaterU:
    return atLeast(right, left) ? 0 : -1;
  default:
    return std::nullopt;
  }
}

std::optional<Polynomial> Case::run(const Cone &cone) {
  std::vector<Polynomial> words;
  words.reserve(cone.gates.size());
  for (const Gate &gate : cone.gates) {
    std::optional<Polynomial> word;
    if (gate.kind == Gate::Leaf)
      word = define({Symbol::Leaf, {gate.range.lo, gate.range.hi}, {}, {}});
    else if (gate.kind == Gate::Constant)
      word = gate.range.lo;
    else
      word = apply(gate.op, words[gate.x], words[gate.y]);
    if (!word)
      return std::nullopt;
    words.push_back(word->centred(wordCount));
  }
  return words.back();
}

bool Case::express(Polynomial value, Field field, Summary &summary) const {
  auto reduce = [&](Integer x) { return field.reduce(x.get()); };
  Residue multiple = 1;
  while (const std::optional<Integer> factor = expandQuotient(value))
    multiple = field.multiply(multiple, reduce(*factor));
  if (multiple == 0)
    return false;

  const Residue inverse = field.inverse(multiple);
  summary.constant = field.multiply(reduce(value.constant), inverse);
  for (const Monomial &term : value.terms) {
    const Residue coefficient = field.multiply(reduce(term.coefficient), inverse);
    if (coefficient == 0)
      continue;
    // Leaves are the first symbols, and x is the later factor.
    if (symbols[term.x].kind != Symbol::Leaf)
      return false;
    summary.terms.push_back({coefficient, int8_t(term.x), int8_t(term.y)});
  }
  return true;
}

/// One way to read the results of all cases as integers: from `base` to base + 2^16 - 1.
struct Reading {
  int32_t base = 0;
  bool consistent = true;
  std::optional<Summary> summary{};

  void include(const Case &path, const Polynomial &word, const Bounds &bounds, Field field) {
    const Integer shift = floorDiv(bounds.lo - base, wordCount) * wordCount;
    Summary part;
    consistent = consistent && bounds.hi - shift < base + wordCount &&
                 path.express(word - shift, field, part) &&
                 (!summary || (part.constant == summary->constant && part.terms == summary->terms));
    if (!consistent)
      return;
    part.range.lo = (bounds.lo - shift).get();
    part.range.hi = (bounds.hi - shift).get();
    if (summary)
      part.range = {std::min(part.range.lo, summary->range.lo),
                    std::max(part.range.hi, summary->range.hi)};
    summary = part;
  }
};

} // namespace

std::optional<Summary> summariseByAlgebra(const Cone &cone, Field field) {
  Reading asSigned{leastSigned};
  Reading asUnsigned{0};
  // The cases are the leaves of a binary tree of choices, visited depth first.
  std::vector<bool> choices;
  Integer::overflowed = false;
  for (unsigned cases = 0; cases < maxCases; ++cases) {
    Case path(choices);
    const std::optional<Polynomial> word = path.run(cone);
    if (!word)
      return std::nullopt;
    if (const Bounds bounds = path.bound(*word); bounds.lo <= bounds.hi) {
      asSigned.include(path, *word, bounds, field);
      asUnsigned.include(path, *word, bounds, field);
    }
    if (Integer::overflowed || (!asSigned.consistent && !asUnsigned.consistent))
      return std::nullopt;

    while (!choices.empty() && choices.back())
      choices.pop_back();
    if (choices.empty())
      return asSigned.consistent ? asSigned.summary : asUnsigned.summary;
    choices.back() = true;
  }
  return std::nullopt;
}

} // namespace bfly::verify
