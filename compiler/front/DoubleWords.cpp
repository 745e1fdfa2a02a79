// Schoolbook arithmetic on two words. Each value carries bounds, so that one that fits a word costs
// no more than a word does.

#include "front/DoubleWords.h"

#include <algorithm>

namespace bfly {

using enum WordOp;

/// Bounds that fit no double word mean that the value may wrap, and then it is any signed one.
Number DoubleWords::make(unsigned low, Integer least, Integer most,
                         llvm::function_ref<unsigned()> high) const {
  const Integer count = Integer{word.modulus()} * word.modulus();
  const bool wraps = least < -count / 2 || most >= (least < 0 ? count / 2 : count);
  Number result{low, {}, wraps ? -count / 2 : least, wraps ? count / 2 - 1 : most};
  if (!isSignedWord(result) && !isUnsignedWord(result))
    result.high = high();
  return result;
}

unsigned DoubleWords::literal(Integer value) {
  return graph.constant(graph.formula.literal(value), loc);
}

/// Folds constants, and leaves out what changes nothing.
unsigned DoubleWords::apply(WordOp op, unsigned a, unsigned b) {
  const std::optional<Integer> x = graph.valueOf(a), y = graph.valueOf(b);
  auto bitsOf = [&](Integer value) -> Word { return word.read(static_cast<Word>(value), 0); };
  if (x && y)
    return literal(applyWordOp(op, word, {bitsOf(*x), bitsOf(*y)}));
  if (x && info(op).commutes)
    return apply(op, b, a);
  if (y == 0 && op != Greater)
    return info(op).family == WordOpInfo::Multiply ? b : a;
  return y == 1 && op == MulLow ? a : graph.apply(op, {a, b}, loc);
}

unsigned DoubleWords::shift(WordOp op, unsigned a, unsigned distance) {
  return apply(op, a, literal(distance));
}

Number DoubleWords::ofWord(unsigned node, Interval range) const {
  if (!word.holds(range))
    range = word.signedRange();
  return {node, {}, range.lo, range.hi};
}

Number DoubleWords::ofConstant(Formula::Id value,
                               std::optional<std::pair<Integer, Integer>> bounds) {
  Formula &formula = graph.formula;
  auto byModulus = [&](ConstOp op, Formula::Id x) {
    return llvm::cantFail(formula.apply(op, {x, formula.literal(word.modulus())}, loc));
  };
  auto lowWord = [&](Formula::Id x) { return graph.constant(byModulus(ConstOp::Mod, x), loc); };
  if (const std::optional<Integer> known = formula.known(value))
    bounds = {*known, *known};
  const auto [least, most] = bounds.value_or(std::pair<Integer, Integer>(INT64_MIN, INT64_MAX));
  return make(lowWord(value), least, most,
              [&] { return lowWord(byModulus(ConstOp::DivFloor, value)); });
}

unsigned DoubleWords::highOf(const Number &x) {
  if (x.high)
    return *x.high;
  return x.least >= 0 ? literal(0) : shift(ShiftRightSigned, x.low, word.bits - 1);
}

/// The h for which x is h 2^bits plus its low word read as signed.
unsigned DoubleWords::highBesideSigned(const Number &x) {
  return isSignedWord(x) ? literal(0)
                         : apply(Add, highOf(x), shift(ShiftRight, x.low, word.bits - 1));
}

Number DoubleWords::sum(const Number &x, const Number &y, bool subtracts) {
  const WordOp op = subtracts ? Sub : Add;
  const unsigned low = apply(op, x.low, y.low);
  auto high = [&] {
    // Montgomery's reduction subtracts equal low words, and needs no borrow.
    if (low == x.low || (subtracts ? graph.areEqual(x.low, y.low) : low == y.low))
      return apply(op, highOf(x), highOf(y));
    // With their top bits flipped, words compare as unsigned. A carry gives -1.
    auto flipped = [&](unsigned node) { return apply(Add, node, literal(word.modulus() / 2)); };
    const unsigned greater = flipped(subtracts ? y.low : x.low);
    const unsigned carry = apply(Greater, greater, flipped(subtracts ? x.low : low));
    const unsigned term = apply(Sub, highOf(y), carry);
    return apply(op, highOf(x), term);
  };
  return subtracts ? make(low, x.least - y.most, x.most - y.least, high)
                   : make(low, x.least + y.least, x.most + y.most, high);
}

Number DoubleWords::product(const Number &x, const Number &y) {
  // Beyond any double word, and yet safe to compare.
  constexpr Integer huge = Integer{1} << 100;
  auto times = [](Integer a, Integer b) {
    return a != 0 && huge / (a < 0 ? -a : a) < (b < 0 ? -b : b) ? huge : a * b;
  };
  const auto [least, most] = std::minmax({times(x.least, y.least), times(x.least, y.most),
                                          times(x.most, y.least), times(x.most, y.most)});
  return make(apply(MulLow, x.low, y.low), least, most, [&] {
    // Reading both low words as signed spares a signed word its high one.
    const bool isSigned = (isSignedWord(x) && x.least < 0) || (isSignedWord(y) && y.least < 0) ||
                          (isSignedWord(x) && isSignedWord(y));
    unsigned high = apply(isSigned ? MulHigh : MulHighUnsigned, x.low, y.low);
    for (const auto &[a, b] : {std::pair(x, y), std::pair(y, x)})
      high = apply(Add, high, apply(MulLow, a.low, isSigned ? highBesideSigned(b) : highOf(b)));
    return high;
  });
}

Number DoubleWords::shiftLeft(const Number &x, unsigned distance) {
  const unsigned bits = word.bits;
  const Integer least = x.least * (Integer{1} << distance),
                most = x.most * (Integer{1} << distance);
  if (distance == 0)
    return x;
  if (distance >= bits)
    return make(literal(0), least, most, [&] { return shift(ShiftLeft, x.low, distance - bits); });
  return make(shift(ShiftLeft, x.low, distance), least, most, [&] {
    if (isSignedWord(x))
      return shift(ShiftRightSigned, x.low, bits - distance);
    const unsigned upper = shift(ShiftLeft, highOf(x), distance);
    return apply(Add, upper, shift(ShiftRight, x.low, bits - distance));
  });
}

Number DoubleWords::shiftRight(const Number &x, unsigned distance) {
  const unsigned bits = word.bits;
  const WordOp op = x.least < 0 ? ShiftRightSigned : ShiftRight;
  if (distance == 0)
    return x;
  unsigned low = 0;
  if (distance >= bits) {
    low = shift(op, highOf(x), distance - bits);
  } else if (!x.high) {
    low = shift(op, x.low, distance);
  } else {
    const unsigned upper = shift(ShiftLeft, *x.high, bits - distance);
    low = apply(Add, upper, shift(ShiftRight, x.low, distance));
  }
  return make(low, x.least >> distance, x.most >> distance,
              [&] { return shift(op, highOf(x), distance); });
}

} // namespace bfly
