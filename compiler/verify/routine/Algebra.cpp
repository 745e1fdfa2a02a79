// Summarises a cone by algebra. Each word is a polynomial over the integers, known mod R. Where
// the code compares, saturates or wraps, the proof splits into cases on the sign of a polynomial,
// and each case must give the same value mod q.

#include "verify/routine/Case.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace bfly::verify {
namespace {

/// Six comparisons have so many outcomes. A cone with more is not summarised.
constexpr unsigned maxCases = 64;

/// 2^count, for the constant count of a shift.
Integer powerOfTwo(const Polynomial &count) {
  return Integer(int64_t{1} << int64_t(count.constant));
}

/// Follows the operations on words in one case.
class Run {
public:
  Run(Case &path, Width width) : path(path), width(width) {}

  /// The cone's result mod R.
  std::optional<Polynomial> resultOf(const Cone &cone);

private:
  std::optional<Polynomial> apply(Op op, const Polynomial &x, const Polynomial &y);
  std::optional<Polynomial> applyBitwise(Op op, const Polynomial &x, const Polynomial &y);
  Polynomial upperPart(Op op, const Polynomial &product);
  bool areDisjoint(const Polynomial &x, const Polynomial &y) const;
  Polynomial greater(const Polynomial &x, const Polynomial &y);
  Polynomial lesser(const Polynomial &x, const Polynomial &y);
  Polynomial read(const Polynomial &word, int64_t base);

  Case &path;
  Width width;
  /// The last MulDoubleSat before it saturates, and the product that it came from.
  std::optional<std::pair<Polynomial, Polynomial>> doubled;
};

// Testing both orders first keeps a tie from becoming a case of its own.
Polynomial Run::greater(const Polynomial &x, const Polynomial &y) {
  return path.bound(y - x).lo >= 0 || !path.atLeast(x, y) ? y : x;
}
Polynomial Run::lesser(const Polynomial &x, const Polynomial &y) {
  return path.bound(x - y).lo >= 0 || !path.atLeast(y, x) ? y : x;
}

/// The word as an integer from `base` up. A sum that may wrap splits into cases.
Polynomial Run::read(const Polynomial &word, int64_t base) {
  const Integer modulus(width.count());
  const Bounds bounds = path.bound(word);
  const Integer wraps = floorDiv(bounds.lo - base, modulus);
  const Integer mostWraps = floorDiv(bounds.hi - base, modulus);
  const bool isSum = llvm::all_of(word.terms, [](const Monomial &term) {
    return term.isLinear() && abs(term.coefficient) == 1;
  });
  // A high half may have named this word already, and needs that name to cancel.
  if (mostWraps - wraps > (isSum ? 2 : 0) ||
      (mostWraps != wraps && path.findRemainder(word, modulus, base)))
    return path.remainder(word, modulus, base);
  Polynomial value = word - wraps * modulus;
  for (Integer done = wraps; done < mostWraps && path.atLeast(value, base + width.count()); ++done)
    value = value - width.count();
  return value;
}

/// Whether y lies wholly below the lowest bit that x can have set.
bool Run::areDisjoint(const Polynomial &x, const Polynomial &y) const {
  Integer unit = gcd(abs(x.constant), Integer(width.count()));
  for (const Monomial &term : x.terms)
    unit = gcd(unit, abs(term.coefficient));
  const Bounds bounds = path.bound(y);
  return bounds.lo >= 0 && bounds.hi < unit;
}

/// At most one operand is constant.
std::optional<Polynomial> Run::applyBitwise(Op op, const Polynomial &x, const Polynomial &y) {
  if (x.isConstant())
    return applyBitwise(op, y, x);
  if (!y.isConstant())
    return op != Op::And && (areDisjoint(x, y) || areDisjoint(y, x)) ? std::optional(x + y)
                                                                     : std::nullopt;
  // Constants are centred, so all ones is -1.
  const auto mask = int64_t(y.constant);
  if (mask == 0)
    return op == Op::And ? y : x;
  if (mask == -1)
    return op == Op::And ? x : op == Op::Or ? y : y - x;
  if (op == Op::Xor && mask == width.leastSigned())
    return x + y;
  if (op == Op::And && mask > 0 && llvm::isMask_64(mask))
    return path.remainder(x, Integer(mask + 1), 0);
  return std::nullopt;
}

Polynomial Run::upperPart(Op op, const Polynomial &product) {
  if (op == Op::MulHighS || op == Op::MulHighU)
    return path.quotient(product, Integer(width.count()));
  const int64_t rounding = op == Op::MulDoubleSat ? 0 : width.count() / 4;
  const Polynomial twice = path.quotient(product + rounding, Integer(width.count() / 2));
  if (op == Op::MulDoubleSat)
    doubled = {twice, product};
  return op == Op::MulRound ? twice : lesser(twice, ~width.leastSigned());
}

std::optional<Polynomial> Run::apply(Op op, const Polynomial &x, const Polynomial &y) {
  if (x.isConstant() && y.isConstant())
    return width.evaluate(op, int64_t(x.constant), int64_t(y.constant));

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
    return scale(x, powerOfTwo(y));
  default:
    break;
  }

  const bool isSigned = readsSigned(op);
  const int64_t base = isSigned ? width.leastSigned() : 0;
  const Polynomial left = read(x, base);
  const Polynomial right = read(y, base);
  switch (op) {
  case Op::MulHighS:
  case Op::MulHighU:
  case Op::MulRound:
  case Op::MulDoubleSat:
  case Op::MulRoundSat: {
    const std::optional<Polynomial> product = multiply(left, right);
    return product ? std::optional(upperPart(op, *product)) : std::nullopt;
  }
  case Op::ShrRound:
    return path.quotient(left + powerOfTwo(right) / 2, powerOfTwo(right));
  case Op::ShrU:
  case Op::ShrS:
    // floor(floor(2 N / R) / 2) is floor(N / R), which shares its remainder with the low word.
    if (doubled && left == doubled->first && right.constant == 1)
      return path.quotient(doubled->second, Integer(width.count()));
    if (right.constant != width.bits - 1)
      return path.quotient(left, powerOfTwo(right));
    // The top bit alone is a comparison.
    return (path.atLeast(left, base + width.count() / 2) ? 1 : 0) - (isSigned ? 1 : 0);
  case Op::MinS:
  case Op::MinU:
    return lesser(left, right);
  case Op::MaxS:
  case Op::MaxU:
    return greater(left, right);
  case Op::AddSatS:
  case Op::AddSatU:
    return lesser(greater(left + right, base), base + width.count() - 1);
  case Op::SubSatS:
  case Op::SubSatU:
    return lesser(greater(left - right, base), base + width.count() - 1);
  case Op::Equal:
    return path.atLeast(left, right) && path.atLeast(right, left) ? -1 : 0;
  case Op::GreaterS:
  case Op::GreaterU:
    return path.atLeast(right, left) ? 0 : -1;
  default:
    return std::nullopt;
  }
}

std::optional<Polynomial> Run::resultOf(const Cone &cone) {
  std::vector<Polynomial> words;
  words.reserve(cone.gates.size());
  for (const Gate &gate : cone.gates) {
    std::optional<Polynomial> word;
    if (gate.kind == Gate::Leaf)
      word = path.leaf(gate.range);
    else if (gate.kind == Gate::Constant)
      word = gate.range.lo;
    else
      word = apply(gate.op, words[gate.x], words[gate.y]);
    if (!word)
      return std::nullopt;
    words.push_back(word->centred(Integer(width.count())));
  }
  return words.back();
}

/// One way to read the results of all cases as integers: from `base` to base + R - 1.
struct Interpretation {
  Field field;
  Width width;
  int64_t base = 0;
  bool consistent = true;
  std::optional<Summary> summary{};

  /// What to take off a result to bring it into the reading, if one multiple of R does for all.
  std::optional<Integer> shiftFor(const Bounds &bounds) const {
    const Integer shift = floorDiv(bounds.lo - base, Integer(width.count())) * width.count();
    return bounds.hi - shift < base + width.count() ? std::optional(shift) : std::nullopt;
  }

  /// The part gives the value mod q of a result within the bounds.
  void include(Summary part, const Bounds &bounds) {
    if (const std::optional<Integer> shift = shiftFor(bounds)) {
      part.range = {int64_t(bounds.lo - *shift), int64_t(bounds.hi - *shift)};
      part.constant = int64_t(mod(int64_t{part.constant} - *shift, Integer(field.q)));
    } else {
      // Only mod a power of two may a result wrap and stay congruent.
      part.range = {base, base + width.count() - 1};
      consistent = consistent && field.isPowerOfTwo();
    }
    if (summary) {
      consistent = consistent && part.constant == summary->constant && part.terms == summary->terms;
      part.range = {std::min(part.range.lo, summary->range.lo),
                    std::max(part.range.hi, summary->range.hi)};
    }
    summary = part;
  }
};

/// Finds the word's value mod q, and may narrow its bounds on the way.
bool express(Case &path, const Polynomial &word, Field field, Summary &part, Bounds &bounds) {
  return path.express(word, field, part) || path.rewrite(word, [&](const Polynomial &same) {
    if (!path.express(same, field, part))
      return false;
    bounds.narrow(path.bound(same));
    return true;
  });
}

} // namespace

std::optional<Summary> summariseByAlgebra(const Cone &cone, Field field) {
  const Width width = cone.width;
  Interpretation asSigned{field, width, width.leastSigned()};
  Interpretation asUnsigned{field, width, 0};
  // The cases are the leaves of a binary tree of choices, visited depth first.
  std::vector<bool> choices;
  for (unsigned cases = 0; cases < maxCases; ++cases) {
    Case path(choices);
    const std::optional<Polynomial> word = Run(path, width).resultOf(cone);
    if (!word)
      return std::nullopt;
    Bounds bounds = path.bound(*word);
    const bool mayFit =
        field.isPowerOfTwo() || asSigned.shiftFor(bounds) || asUnsigned.shiftFor(bounds);
    Summary part;
    if (bounds.lo <= bounds.hi && (!mayFit || !express(path, *word, field, part, bounds)))
      return std::nullopt;
    if (bounds.lo <= bounds.hi) {
      asSigned.include(part, bounds);
      asUnsigned.include(part, bounds);
    }
    if (!asSigned.consistent && !asUnsigned.consistent)
      return std::nullopt;

    while (!choices.empty() && choices.back())
      choices.pop_back();
    if (!choices.empty()) {
      choices.back() = true;
      continue;
    }
    if (!asSigned.summary)
      return std::nullopt;
    const bool isNarrower = asUnsigned.summary->range.span() < asSigned.summary->range.span();
    return asUnsigned.consistent && (isNarrower || !asSigned.consistent) ? asUnsigned.summary
                                                                         : asSigned.summary;
  }
  return std::nullopt;
}

} // namespace bfly::verify
