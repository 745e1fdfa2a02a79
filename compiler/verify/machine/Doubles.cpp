// The part of the domain that follows sums of products in double words.
//
// A double word x is high R + low. Its low word is no polynomial in the inputs, so it counts as a
// new variable, with fresh values at the points. The high word is then (x - low) / R mod q. So both
// are congruent words like any other, and whatever reduces them is proved by the usual means. Right
// code cancels the variable again, and an identity for all its values holds for the true one.

#include "verify/machine/Domain.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {

/// Mod R^2, a double word is an integer x with floor(x / R) in `high`, and these values mod q.
struct DoubleFact {
  Range high;
  unsigned degree = 0;
  llvm::SmallVector<Residue, 4 * pointGranule> points;
};

/// Gives the range and the values of a word, as an integer from `base` to base + R - 1. Fails if it
/// has none, or if its range does not lie there in one piece.
bool Domain::readFrom(Lane word, int64_t base, Range &range,
                      llvm::MutableArrayRef<Residue> points) const {
  const Fact &fact = word.vector->facts[word.lane];
  if (fact.kind < Fact::Constant)
    return false;
  const int64_t least = fact.width().readFrom(base, fact.lo);
  range = {least, least + fact.span};
  if (fact.kind == Fact::Constant)
    std::fill(points.begin(), points.end(), field.reduce(least));
  else if (least == fact.lo)
    llvm::copy(pointsOf(*word.vector, word.lane), points.begin());
  else
    for (auto [point, value] : llvm::zip_equal(points, pointsOf(*word.vector, word.lane)))
      point = field.reduce(value + least - fact.lo);
  return range.hi < base + fact.width().count();
}

std::optional<DoubleFact> Domain::productOf(Lane x, Lane y) const {
  const Fact &first = x.vector->facts[x.lane], &second = y.vector->facts[y.lane];
  const Width width = first.width();
  Range a, b;
  decltype(DoubleFact::points) left(pointCount), right(pointCount);
  if (first.bits != second.bits || !readFrom(x, width.leastSigned(), a, left) ||
      !readFrom(y, width.leastSigned(), b, right))
    return std::nullopt;
  const auto [least, most] = std::minmax({a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi});
  DoubleFact product{
      {least >> width.bits, most >> width.bits}, unsigned(first.degree + second.degree), {}};
  product.points.resize(pointCount);
  field.addProduct(product.points.data(), 1, left.data(), right.data(), pointCount);
  return product;
}

/// The double word in a lane and the next: both halves of one signed product, or two known words.
std::optional<DoubleFact> Domain::doubleAt(Vector &vector, unsigned lane) const {
  const Fact &low = vector.facts[lane], &high = vector.facts[lane + 1];
  if (low.kind == Fact::Poison || high.kind == Fact::Poison || low.bits != high.bits)
    return std::nullopt;
  const Lane first = vector.originOf(lane), second = vector.originOf(lane + 1);
  auto isSame = [&](Vector &x, Vector &y) {
    return x.originOf(first.lane) == y.originOf(second.lane) ||
           (x.facts[first.lane].kind == Fact::Constant &&
            x.facts[first.lane] == y.facts[second.lane]);
  };
  if (const Vector &a = *first.vector, &b = *second.vector;
      a.x && b.x && a.op == Op::Mul && b.op == Op::MulHighS && isSame(*a.x, *b.x) &&
      isSame(*a.y, *b.y))
    return productOf({a.x.get(), first.lane}, {a.y.get(), first.lane});

  const Width width = low.width();
  DoubleFact both{{}, std::max(low.degree, high.degree), {}};
  both.points.resize(pointCount);
  auto upper = both.points;
  Range unused;
  if (!readFrom({&vector, lane}, 0, unused, both.points) ||
      !readFrom({&vector, lane + 1}, width.leastSigned(), both.high, upper))
    return std::nullopt;
  field.addMultiple(both.points.data(), field.reduce(width.count()), upper.data(), pointCount);
  return both;
}

/// Adds or subtracts the two terms of each double word, which come from x and y. Constants, and
/// terms that are not known, are left to `byHalves`.
VectorRef Domain::sumOf(Op op, Vector &x, Vector &y, uint32_t step,
                        llvm::function_ref<std::optional<DoubleFact>(unsigned, unsigned)> termAt,
                        llvm::function_ref<VectorRef()> byHalves) {
  // Modulo a power of two, there is no dividing by R.
  constexpr uint8_t constant = 1 << Fact::Constant;
  if (field.isPowerOfTwo() || (x.kinds == constant && y.kinds == constant))
    return byHalves();
  const Width width = x.facts[0].width();
  const Residue unshift = field.inverse(field.reduce(width.count()));
  VectorRef result = create(std::min(x.size(), y.size()));
  result->step = step;
  for (unsigned lane = 0; lane < result->size(); lane += 2) {
    const std::optional<DoubleFact> a = termAt(0, lane), b = termAt(1, lane);
    if (!a || !b || x.facts[lane].width() != width || y.facts[lane].width() != width)
      continue;
    // The low words may carry, or borrow.
    const Range high = op == Op::Add ? Range{a->high.lo + b->high.lo, a->high.hi + b->high.hi + 1}
                                     : Range{a->high.lo - b->high.hi - 1, a->high.hi - b->high.lo};
    if (!Range{width.leastSigned(), ~width.leastSigned()}.contains(high)) {
      result->facts[lane] = result->facts[lane + 1] = {
          .kind = Fact::Lost, .bits = uint8_t(width.bits), .blame = step};
      continue;
    }
    const unsigned degree = std::clamp(std::max(a->degree, b->degree), 1U, unboundedDegree);
    result->facts[lane] = Fact::congruent({0, width.count() - 1}, 1, width);
    result->facts[lane + 1] = Fact::congruent(high, degree, width);

    Residue *lows = pointsFor(*result, lane), *highs = pointsFor(*result, lane + 1);
    std::generate_n(lows, pointCount, [&] { return draw(random, field.q); });
    std::fill_n(highs, pointCount, 0);
    field.addMultiple(highs, unshift, a->points.data(), pointCount);
    field.addMultiple(highs, op == Op::Add ? unshift : field.q - unshift, b->points.data(),
                      pointCount);
    field.addMultiple(highs, field.q - unshift, lows, pointCount);
    for (unsigned half = 0; inversion && half < 2; ++half)
      startPower(*result, lane + half);
  }
  finish(*result);
  if (!result->has(Fact::Poison))
    return result;
  const VectorRef others = byHalves();
  llvm::SmallVector<Lane, maxLanes> lanes;
  for (unsigned lane = 0; lane < result->size(); ++lane)
    lanes.push_back({(result->facts[lane].kind == Fact::Poison ? others : result).get(), lane});
  return gather(lanes);
}

VectorRef Domain::everyOther(const VectorRef &vector, unsigned first) {
  llvm::SmallVector<Lane, maxLanes> lanes;
  for (unsigned lane = first; lane < vector->size(); lane += 2)
    lanes.push_back({vector.get(), lane});
  return gather(lanes);
}

/// The same sum by operations on words, for constants and for the middle of a routine.
VectorRef Domain::addByHalves(Op op, std::array<VectorRef, 2> x, std::array<VectorRef, 2> y,
                              uint32_t step) {
  const bool adds = op == Op::Add;
  const VectorRef low = apply(op, x[0], y[0], step);
  // A comparison gives -1 for a carry or a borrow.
  const VectorRef carry = apply(Op::GreaterU, adds ? x[0] : y[0], adds ? low : x[0], step);
  const VectorRef high = apply(adds ? Op::Sub : Op::Add, apply(op, x[1], y[1], step), carry, step);
  llvm::SmallVector<Lane, maxLanes> lanes;
  for (unsigned lane = 0; lane < low->size(); ++lane)
    for (Vector *half : {low.get(), high.get()})
      lanes.push_back({high->facts[lane].kind == Fact::Poison ? nullptr : half, lane});
  return gather(lanes);
}

VectorRef Domain::addDoubles(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) {
  auto termAt = [&](unsigned term, unsigned lane) { return doubleAt(term == 0 ? *x : *y, lane); };
  return sumOf(op, *x, *y, step, termAt, [&] {
    return addByHalves(op, {everyOther(x, 0), everyOther(x, 1)},
                       {everyOther(y, 0), everyOther(y, 1)}, step);
  });
}

VectorRef Domain::multiplyPairs(const VectorRef &x, const VectorRef &y, uint32_t step) {
  auto termAt = [&](unsigned term, unsigned lane) {
    return productOf({x.get(), lane + term}, {y.get(), lane + term});
  };
  auto product = [&](unsigned term) {
    const VectorRef a = everyOther(x, term), b = everyOther(y, term);
    return std::array{apply(Op::Mul, a, b, step), apply(Op::MulHighS, a, b, step)};
  };
  return sumOf(Op::Add, *x, *y, step, termAt, [&] {
    const std::array<VectorRef, 2> first = product(0);
    return addByHalves(Op::Add, first, product(1), step);
  });
}

} // namespace bfly::verify
