// Counts the sums, shuffles and multiplies in a transform and a product.

#include "plan/Rates.h"

#include "layout/Steps.h"

#include <bit>
#include <cmath>

namespace bfly {
namespace {

/// By how much reductions raise the cost of lazy arithmetic. The closer q is to the size of a
/// signed word, the fewer sums fit between two of them. Past it, every sum needs a carry. The curve
/// is a rule of thumb: 1.07 for q = 3329, 1.3 for 12289 and 2.4 for 32749.
double crowding(int64_t q, WordType word) {
  constexpr double linear = 0.6, quadratic = 0.8, withCarries = 2.8;
  const double share = static_cast<double>(q) / static_cast<double>(word.signedRange().hi);
  return share > 1 ? withCarries : 1 + linear * share + quadratic * share * share;
}

} // namespace

Rates::Rates(const Target &target, WordType word, bool perCoefficient)
    : word(word), perCoefficient(perCoefficient), lanes(perCoefficient ? 1 : target.lanes(word)) {
  auto costOf = [&](const InstructionRow *row) { return target.costOf(row->work); };
  const InstructionRow *low = target.rowFor(WordOp::MulLow, word);
  const InstructionRow *high = target.rowFor(WordOp::MulHigh, word);
  sum = costOf(target.rowFor(WordOp::Add, word));
  // Two high products, a low one and a difference are typical of every method.
  multiply = 2 * costOf(high ? high : low) + costOf(low) + sum;
  shuffle = target.costOf(target.rowFor(BitShuffle::interleave(1, 0, 0).mask(0), word).work);
}

/// A butterfly of radix 2 has one multiply and two sums, and one of radix 3 has three and seven.
double Rates::level(unsigned radix) const {
  return (radix == 3 ? 3 * multiply + 7 * sum : multiply + 2 * sum) / radix;
}

double guessCost(const Ring &ring, unsigned levels, unsigned n, const Workload &workload) {
  const Rates &rates = workload.rates;
  const unsigned blocks = ring.blocks(levels), degree = ring.n / blocks;
  // Lanes hold one leaf each, or neighbouring coefficients of a large leaf.
  const unsigned across = degree > Step::maxStraightDegree ? degree : blocks;
  const unsigned lanes = std::min({rates.lanes, 1U << std::countr_zero(across), std::bit_floor(n)});
  const double crowded = crowding(ring.q, rates.word);

  // Padding or folding takes a sum, and each bit of the lane number a shuffle.
  double transform = ring.n == n ? 0 : rates.sum;
  const auto radices = ring.radices();
  for (unsigned radix : llvm::ArrayRef(radices).take_front(levels))
    transform += rates.level(radix) * crowded;
  if (degree <= Step::maxStraightDegree && levels > 0)
    transform += rates.shuffle * std::log2(lanes);

  // Each coefficient of a product is a sum of `degree` terms, and about half wrap around.
  const double term = rates.multiply - rates.sum + 2 * rates.sum * crowded;
  const double product = degree * term + (degree > 1 ? rates.multiply / 2 : 0);
  const double loadsAndStores = 4 * rates.sum;
  return (workload.transforms * transform + workload.products * product + loadsAndStores) * ring.n /
         lanes;
}

} // namespace bfly
