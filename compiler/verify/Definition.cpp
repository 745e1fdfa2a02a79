// Takes each input back to coefficients, evaluates the function on those, and takes the result to
// the output's basis. A product is a product of polynomials, and never uses a transform.

#include "verify/Definition.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// Up to this many coefficients, the schoolbook product beats Karatsuba's.
constexpr size_t schoolbookSize = 16;

class Evaluator {
public:
  Evaluator(const Contract &contract, size_t points)
      : contract(contract), field(contract.field), points(points) {}

  Samples decode(const Argument &argument, const Samples &words) const;
  Samples encode(const Argument &argument, Samples values) const;
  Samples multiply(const Samples &x, const Samples &y) const;

  /// x + factor * y.
  Samples combine(ArrayRef<Residue> x, int64_t factor, ArrayRef<Residue> y) const {
    Samples sum = x;
    field.addMultiple(sum.data(), field.reduce(factor), y.data(), y.size());
    return sum;
  }
  Samples times(int64_t factor, ArrayRef<Residue> x) const {
    return combine(Samples(x.size()), factor, x);
  }

private:
  Residue splitter(const Argument &argument, unsigned level, unsigned block) const;
  Samples convolve(ArrayRef<Residue> x, ArrayRef<Residue> y) const;

  const Contract &contract;
  Field field;
  size_t points;
};

/// The w for which a block after `level` levels is taken mod x^2m - w^2, and its halves mod
/// x^m - w and x^m + w. The first half ends in a leaf x^d - Z^e, so w is (Z^e)^(m/d).
Residue Evaluator::splitter(const Argument &argument, unsigned level, unsigned block) const {
  const unsigned below = argument.levels - level;
  const unsigned leaf = block << below;
  unsigned reversed = 0;
  for (unsigned bit = 0; bit < argument.levels; ++bit)
    reversed = 2 * reversed + ((leaf >> bit) & 1);
  const unsigned exponent = contract.ring == Contract::Cyclic ? reversed : 2 * reversed + 1;
  return field.power(argument.root, exponent << (below - 1));
}

Samples Evaluator::encode(const Argument &argument, Samples values) const {
  for (unsigned level = 0; level < argument.levels; ++level) {
    const size_t half = values.size() >> (level + 1);
    for (unsigned block = 0; block < 1U << level; ++block) {
      const MutableArrayRef<Residue> low(&values[2 * half * block], half);
      const MutableArrayRef<Residue> high(low.end(), half);
      const int64_t w = splitter(argument, level, block);
      const Samples second = combine(low, -w, high);
      field.addMultiple(low.data(), w, high.data(), half);
      copy(second, high.begin());
    }
  }
  Samples words(values.size());
  for (unsigned p = 0; p < contract.n; ++p)
    std::copy_n(&values[argument.order[p] * points], points, &words[p * points]);
  return times(argument.scale, words);
}

Samples Evaluator::decode(const Argument &argument, const Samples &words) const {
  Samples values(words.size());
  for (unsigned p = 0; p < contract.n; ++p)
    std::copy_n(&words[p * points], points, &values[argument.order[p] * points]);
  Residue excess = argument.scale;
  for (unsigned level = argument.levels; level-- > 0;) {
    const size_t half = values.size() >> (level + 1);
    for (unsigned block = 0; block < 1U << level; ++block) {
      const MutableArrayRef<Residue> first(&values[2 * half * block], half);
      const MutableArrayRef<Residue> second(first.end(), half);
      const Samples high =
          times(field.inverse(splitter(argument, level, block)), combine(first, -1, second));
      field.addMultiple(first.data(), 1, second.data(), half);
      copy(high, second.begin());
    }
    // The sum and the difference are twice the halves. A root exists, so q is odd.
    excess = field.multiply(excess, 2);
  }
  return times(field.inverse(excess), values);
}

/// The product of two polynomials of m coefficients, as 2m coefficients.
Samples Evaluator::convolve(ArrayRef<Residue> x, ArrayRef<Residue> y) const {
  const size_t size = x.size();
  Samples product(2 * size);
  if (size <= schoolbookSize * points) {
    Samples repeated(size);
    for (size_t at = 0; at < size; at += points) {
      for (size_t to = 0; to < size; to += points)
        std::copy_n(&x[at], points, &repeated[to]);
      field.addProduct(&product[at], 1, repeated.data(), y.data(), size);
    }
    return product;
  }
  const size_t half = size / 2;
  const Samples low = convolve(x.take_front(half), y.take_front(half));
  const Samples high = convolve(x.take_back(half), y.take_back(half));
  const Samples sums = convolve(combine(x.take_front(half), 1, x.take_back(half)),
                                combine(y.take_front(half), 1, y.take_back(half)));
  std::copy(high.begin(), high.end(), copy(low, product.begin()));
  field.addMultiple(&product[half], 1, combine(sums, -1, combine(low, 1, high)).data(), size);
  return product;
}

Samples Evaluator::multiply(const Samples &x, const Samples &y) const {
  const Samples product = convolve(x, y);
  return combine(ArrayRef(product).take_front(x.size()), contract.ring == Contract::Cyclic ? 1 : -1,
                 ArrayRef(product).take_back(x.size()));
}

} // namespace

Samples defineOutput(const Contract &contract, ArrayRef<Samples> inputs) {
  const Evaluator evaluator(contract, inputs.front().size() / contract.n);
  std::vector<Samples> values;
  for (const Formula &formula : contract.function) {
    switch (formula.kind) {
    case Formula::Input:
      values.push_back(evaluator.decode(contract.inputs[formula.x], inputs[formula.x]));
      break;
    case Formula::Sum:
    case Formula::Difference:
      values.push_back(evaluator.combine(values[formula.x], formula.kind == Formula::Sum ? 1 : -1,
                                         values[formula.y]));
      break;
    case Formula::Product:
      values.push_back(evaluator.multiply(values[formula.x], values[formula.y]));
      break;
    case Formula::Multiple:
      values.push_back(evaluator.times(formula.factor, values[formula.x]));
      break;
    }
  }
  return evaluator.encode(contract.output, values.back());
}

} // namespace bfly::verify
