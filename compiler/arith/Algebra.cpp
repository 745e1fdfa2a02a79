// The rule for each word operation on polynomials, and the walk over the cases that comparisons
// open.

#include "arith/Algebra.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace bfly {
namespace {

/// A routine with more cases than this is too intricate. Six comparisons have as many.
constexpr size_t maxRuns = 64;

/// One run through a routine. Each sign that the bounds leave open is taken from `path`, and past
/// its end, is negative.
class SymbolicRun {
public:
  SymbolicRun(const Instance &instance, std::vector<bool> &path) : instance(instance), path(path) {
    for (const Interval domain : instance.domains)
      newSymbol(domain);
  }

  AlgebraicCase run(int64_t least, int64_t q) {
    const std::vector<WordNode> &nodes = instance.routine->nodes;
    std::vector<Polynomial> words;
    words.reserve(nodes.size());
    for (auto [node, value] : llvm::zip(nodes, instance.words)) {
      // A narrower operand is known only mod its own size, so it is read before it is widened.
      llvm::SmallVector<Polynomial, 2> widened;
      llvm::SmallVector<const Polynomial *, 3> operands;
      widened.reserve(node.operands.size());
      for (const unsigned operand : node.operands) {
        word = nodes[operand].type;
        operands.push_back(word.bits < node.type.bits
                               ? &widened.emplace_back(read(words[operand], word.signedRange().lo))
                               : &words[operand]);
      }

      word = node.type;
      if (node.kind == WordNode::Input)
        words.push_back(Polynomial::symbol(node.input));
      else if (node.kind == WordNode::Constant)
        words.push_back(Polynomial::constant(word.read(value, word.signedRange().lo)));
      else if (joinsHalves(node, operands))
        words.push_back(tamed(*operands[0] + *operands[1]));
      else
        words.push_back(tamed(apply(node.op, *operands.front(), *operands.back())));
    }
    // A sum of any two words may wrap at either end, and still be right if q divides 2^bits.
    Polynomial result = read(words.back(), least, 3);
    // A power of two sees only low bits, which a wide enough remainder shares with its source.
    for (const auto &[key, number] : residues)
      if (std::get<Interval>(key).size() % q == 0)
        lowForms[number] = {std::get<Polynomial>(key)};
    return {symbols, result, bound(result), q % 2 == 0 ? withLowForms(result, word.bits) : result};
  }

private:
  /// Whether it is an `or` or an `xor` of words that share no bit, and so their sum: one ends in
  /// zeros, which leave room for the other.
  bool joinsHalves(const WordNode &node, llvm::ArrayRef<const Polynomial *> operands) const {
    auto fitsBelow = [&](const Polynomial &low, unsigned high) {
      return Interval{0, (int64_t{1} << lowZeros(high)) - 1}.contains(bound(low));
    };
    return (node.op == WordOp::Or || node.op == WordOp::Xor) &&
           (fitsBelow(*operands[0], node.operands[1]) || fitsBelow(*operands[1], node.operands[0]));
  }

  /// How many of a node's low bits are always 0.
  unsigned lowZeros(unsigned index) const {
    const auto &nodes = instance.routine->nodes;
    auto ofConstant = [&](unsigned operand) -> unsigned {
      return nodes[operand].kind == WordNode::Constant
                 ? std::min<unsigned>(llvm::countr_zero(instance.words[operand]), word.bits)
                 : 0;
    };
    const WordNode &node = nodes[index];
    if (node.kind != WordNode::Operation)
      return ofConstant(index);
    if (node.op == WordOp::ShiftLeft)
      return instance.words[node.operands[1]];
    return node.op == WordOp::MulLow || node.op == WordOp::And
               ? std::max(ofConstant(node.operands[0]), ofConstant(node.operands[1]))
               : 0;
  }

  Polynomial apply(WordOp op, const Polynomial &a, const Polynomial &b) {
    using enum WordOp;
    const bool isUnsigned =
        llvm::is_contained({AddUnsignedSaturated, SubUnsignedSaturated, MulHighUnsigned, ShiftRight,
                            MinUnsigned, MaxUnsigned},
                           op);
    const Interval range = isUnsigned ? word.unsignedRange() : word.signedRange();
    switch (op) {
    case Add:
      return a + b;
    case Sub:
      return a - b;
    case MulLow:
      return a * b;
    case ShiftLeft:
      return a * Polynomial::constant(int64_t{1} << word.read(bound(b).lo, 0));
    case And:
    case Or:
    case Xor:
      return a.isConstant() && (!b.isConstant() || isMask(a)) ? bitwise(op, b, a)
                                                              : bitwise(op, a, b);
    default:
      break;
    }
    Polynomial x = read(a, range.lo), y = read(b, range.lo);
    switch (op) {
    case MulHigh:
    case MulHighUnsigned:
      return highHalf(x, y);
    case MulHighRounded:
      return shiftDown(x * y + word.modulus() / 4, word.bits - 1);
    case MulDoubled:
      doubled = {shiftDown(x * y, word.bits - 1), x * y};
      return saturate(doubled->first, range);
    case MulDoubledRounded:
      return saturate(shiftDown(x * y + word.modulus() / 4, word.bits - 1), range);
    case ShiftRightRounded:
      return shiftDown(x + (int64_t{1} << bound(y).lo) / 2, bound(y).lo);
    case ShiftRight:
    case ShiftRightSigned:
      // Halving a doubled product gives the plain high word, whose remainder is the low word.
      if (doubled && x == doubled->first && bound(y).lo == 1)
        return shiftDown(doubled->second, word.bits);
      if (bound(y).lo == word.bits - 1)
        return Polynomial::constant(
            isNegative(read(x, word.signedRange().lo)) ? (isUnsigned ? 1 : -1) : 0);
      return shiftDown(x, bound(y).lo);
    case Min:
    case MinUnsigned:
    case Max:
    case MaxUnsigned:
      // A tie goes to x, which had better not be a constant that forgets how it came about.
      if (x.isConstant())
        std::swap(x, y);
      return isNegative(op == Min || op == MinUnsigned ? y - x : x - y) ? y : x;
    case Greater:
      return Polynomial::constant(isNegative(y - x) ? -1 : 0);
    case Equal:
      return Polynomial::constant(isNegative(x - y) || isNegative(y - x) ? 0 : -1);
    default:
      return saturate(op == AddSaturated || op == AddUnsignedSaturated ? x + y : x - y, range);
    }
  }

  bool isMask(const Polynomial &constant) const { return word.read(bound(constant).lo, -1) <= 0; }

  Polynomial bitwise(WordOp op, const Polynomial &x, const Polynomial &constant) {
    if (!constant.isConstant())
      return unknownWord();
    int64_t bits = word.read(bound(constant).lo, -1);
    if (bits == 0)
      return op == WordOp::And ? constant : x;
    if (bits == -1)
      return op == WordOp::And ? x : op == WordOp::Or ? constant : Polynomial::constant(-1) - x;
    if (op == WordOp::And && llvm::isMask_64(bits))
      return residue(x, {0, bits});
    return unknownWord();
  }

  Polynomial saturate(const Polynomial &x, Interval range) {
    if (isNegative(x + -range.lo))
      return Polynomial::constant(range.lo);
    return isNegative(Polynomial::constant(range.hi) - x) ? Polynomial::constant(range.hi) : x;
  }

  /// What the choices so far say of the factors also bounds their product.
  Polynomial highHalf(const Polynomial &x, const Polynomial &y) {
    Polynomial half = shiftDown(x * y, word.bits);
    const Interval a = bound(x), b = bound(y);
    const auto [least, most] = std::minmax(
        {Integer{a.lo} * b.lo, Integer{a.lo} * b.hi, Integer{a.hi} * b.lo, Integer{a.hi} * b.hi});
    const Interval plain{static_cast<int64_t>(least >> word.bits),
                         static_cast<int64_t>(most >> word.bits)};
    if (!plain.contains(bound(half)))
      facts.emplace_back(half, plain);
    return half;
  }

  Polynomial shiftDown(const Polynomial &x, unsigned bits) {
    if (!x.isManageable())
      return unknownWord();
    return (x - residue(x, {0, (int64_t{1} << bits) - 1})).dividedByPowerOfTwo(bits);
  }

  /// The integer from `least` up that the word x stands for.
  Polynomial read(const Polynomial &x, int64_t least, int64_t maxWindows = 2) {
    const Interval window{least, least + word.modulus() - 1};
    std::optional<Polynomial> moved = moveInto(x, window, maxWindows);
    return moved ? std::move(*moved) : residue(x, window);
  }

  /// Subtracts the right multiple of the window's size, if there are few to choose from.
  std::optional<Polynomial> moveInto(const Polynomial &x, Interval window, int64_t maxWindows) {
    const unsigned bits = llvm::Log2_64(window.size());
    const Interval range = bound(x);
    int64_t first = (range.lo - window.lo) >> bits;
    const int64_t last = (range.hi - window.lo) >> bits;
    if (last - first >= maxWindows)
      return std::nullopt;
    while (first < last && !isNegative(x + -(window.lo + (first + 1) * window.size())))
      ++first;
    return x + -first * window.size();
  }

  /// The value in `window`, whose size is a power of two, with the low bits of x.
  Polynomial residue(const Polynomial &x, Interval window) {
    const unsigned bits = llvm::Log2_64(window.size());
    const Polynomial low = withLowForms(x, bits).centred(bits);
    if (!low.isManageable())
      return newSymbol(window);
    for (const auto &[key, number] : residues)
      if (key == std::tie(low, window))
        return Polynomial::symbol(number);
    // Plantard's method rests on this: the low half of its last product is small enough to know.
    if (std::optional<Polynomial> moved = moveInto(low, window, 2))
      return std::move(*moved);
    residues.emplace_back(std::tuple(low, window), symbols.size());
    Polynomial symbol = newSymbol(window);
    if (window.size() == word.modulus())
      lowForms.back() = {low, word.bits};
    return symbol;
  }

  /// An equal polynomial mod 2^bits, in which words that merely wrapped are written out. A term
  /// with a fraction for its coefficient needs more of a word than its low bits, and stays.
  Polynomial withLowForms(const Polynomial &x, unsigned bits) const {
    Polynomial sum = x;
    for (const Polynomial::Monomial &term : x.terms()) {
      const Integer whole = term.numerator >> x.denominatorBits();
      if (whole << x.denominatorBits() != term.numerator)
        continue;
      Polynomial before = Polynomial::constant(whole), after = before;
      for (unsigned symbol : term.symbols()) {
        before = before * Polynomial::symbol(symbol);
        const LowForm &low = lowForms[symbol];
        after = (after * (low.bits >= bits ? low.polynomial : Polynomial::symbol(symbol)))
                    .centred(word.bits);
      }
      sum = sum - before + after;
    }
    return sum.isManageable() ? sum : x;
  }

  Polynomial newSymbol(Interval range) {
    symbols.push_back(range);
    lowForms.push_back({Polynomial::symbol(symbols.size() - 1)});
    return lowForms.back().polynomial;
  }

  Polynomial unknownWord() { return newSymbol(word.signedRange()); }
  Polynomial tamed(const Polynomial &x) {
    if (!x.isManageable())
      return unknownWord();
    return x.isConstant() ? x.centred(word.bits) : x;
  }

  bool isNegative(const Polynomial &x) {
    Interval range = bound(x);
    if (range.hi < 0 || range.lo >= 0)
      return range.hi < 0;
    if (depth == path.size())
      path.push_back(true);
    bool negative = path[depth++];
    facts.emplace_back(x, negative ? Interval{range.lo, -1} : Interval{0, range.hi});
    narrowSymbol(x, negative);
    return negative;
  }

  /// The sign of c s + d limits the symbol s, and so bounds any other multiple of it too.
  void narrowSymbol(const Polynomial &x, bool negative) {
    llvm::ArrayRef<Polynomial::Monomial> terms = x.terms();
    Integer d = 0;
    if (!terms.empty() && terms.front().degree == 0) {
      d = terms.front().numerator;
      terms = terms.drop_front();
    }
    if (terms.size() != 1 || terms[0].degree != 1)
      return;
    // Either sign is now c s + d >= 0.
    const Integer c = negative ? -terms[0].numerator : terms[0].numerator;
    d = negative ? -d - 1 : d;
    const Integer size = c < 0 ? -c : c;
    const auto limit = static_cast<int64_t>(d / size - (d % size < 0));
    Interval &range = symbols[terms[0].factors[0]];
    range = intersect(range, c > 0 ? Interval{-limit, range.hi} : Interval{range.lo, limit});
  }

  Interval bound(const Polynomial &x) const {
    Interval range = x.bound(symbols);
    if (x.isConstant())
      return range;
    for (const auto &[known, within] : facts) {
      range = intersect(range, (x - known).bound(symbols) + within);
      range = intersect(range, (x + known).bound(symbols) - within);
    }
    return range;
  }

  /// A polynomial that a symbol equals mod 2^bits.
  struct LowForm {
    Polynomial polynomial;
    unsigned bits = UINT_MAX;
  };

  const Instance &instance;
  /// The type of the node at hand.
  WordType word;
  std::vector<bool> &path;
  size_t depth = 0;
  llvm::SmallVector<Interval, 6> symbols;
  /// For each symbol.
  std::vector<LowForm> lowForms;
  /// The symbol for each low form and window.
  std::vector<std::pair<std::tuple<Polynomial, Interval>, unsigned>> residues;
  /// The last MulDoubled before it saturates, and the product that it came from.
  std::optional<std::pair<Polynomial, Polynomial>> doubled;
  /// What the choices so far imply.
  std::vector<std::pair<Polynomial, Interval>> facts;
};

} // namespace

std::optional<std::vector<AlgebraicCase>> runOnSymbols(const Instance &instance, int64_t least,
                                                       int64_t q) {
  std::vector<AlgebraicCase> cases;
  std::vector<bool> path;
  for (size_t runs = 0; runs < maxRuns; ++runs) {
    AlgebraicCase found = SymbolicRun(instance, path).run(least, q);
    if (!found.range.empty())
      cases.push_back(std::move(found));
    while (!path.empty() && !path.back())
      path.pop_back();
    if (path.empty())
      return cases;
    path.back() = false;
  }
  return std::nullopt;
}

} // namespace bfly
