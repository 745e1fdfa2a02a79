// Takes each input back to coefficients, evaluates the function on those, and takes the result to
// the outputs' bases.

#include "verify/spec/Definition.h"

#include "verify/spec/Product.h"
#include "verify/spec/Transform.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace bfly::verify {
namespace {

class Evaluator {
public:
  Evaluator(const Contract &contract, size_t points)
      : ring(contract.ring), field(contract.field), points(points) {}

  /// The coefficients of one polynomial of an argument.
  Samples decode(const Argument &argument, const Samples &words, unsigned index) const;
  /// Appends the words of one polynomial.
  void encode(const Argument &argument, const Samples &element, Samples &words) const;
  Samples inverse(const Samples &element, const Basis &basis, Inverter invert) const;

  /// x + factor * y.
  Samples combine(Samples x, int64_t factor, const Samples &y) const {
    field.addMultiple(x.data(), field.reduce(factor), y.data(), y.size());
    return x;
  }

  Samples monomial(int64_t factor, unsigned power) const {
    Samples element(ring.n * points);
    std::fill_n(&element[power * points], points, field.reduce(factor));
    return element;
  }

private:
  Samples determinant(ArrayRef<Samples> columns, ArrayRef<unsigned> rows) const;
  Samples cofactor(ArrayRef<Samples> columns, ArrayRef<unsigned> rows, size_t column) const;

  Ring ring;
  Field field;
  size_t points;
};

Samples Evaluator::decode(const Argument &argument, const Samples &words, unsigned index) const {
  Samples values(ring.n * points);
  const Residue unscale = field.inverse(argument.scale);
  for (size_t p = 0; p < ring.n; ++p)
    field.addMultiple(&values[argument.order[p] * points], unscale,
                      &words[(index * ring.n + p) * points], points);
  return Transform(argument.basis, ring, field).join(std::move(values));
}

void Evaluator::encode(const Argument &argument, const Samples &element, Samples &words) const {
  const Transform transform(argument.basis, ring, field);
  const Samples values = transform.split(element);
  const unsigned degree = ring.n / argument.basis.blocks();
  for (const unsigned index : argument.order) {
    if (argument.cacheOf && index % degree == 0)
      continue;
    const unsigned leaf = index / degree, source = argument.isPaired ? leaf / 2 * 2 : leaf;
    const int64_t w = argument.cacheOf ? transform.tailOf(source)[0].coefficient : 1;
    words.resize(words.size() + points);
    field.addMultiple(&words[words.size() - points], field.reduce(w * argument.scale),
                      &values[index * points], points);
  }
}

/// The determinant of some rows of the columns, by Laplace's expansion.
Samples Evaluator::determinant(ArrayRef<Samples> columns, ArrayRef<unsigned> rows) const {
  Samples sum(points, rows.empty() ? 1 : 0);
  for (size_t column = 0; column < columns.size(); ++column)
    field.addProduct(sum.data(), 1, &columns[column][rows[0] * points],
                     cofactor(columns, rows, column).data(), points);
  return sum;
}

/// The cofactor of an entry in the first of the rows.
Samples Evaluator::cofactor(ArrayRef<Samples> columns, ArrayRef<unsigned> rows,
                            size_t column) const {
  std::vector<Samples> others = columns;
  others.erase(others.begin() + column);
  return combine(Samples(points), column % 2 == 0 ? 1 : -1, determinant(others, rows.drop_front()));
}

/// In a leaf, the product by a is the matrix with the columns a, a x, a x^2, ... Its determinant is
/// the norm, and Cramer's rule solves a b = 1.
Samples Evaluator::inverse(const Samples &element, const Basis &basis, Inverter invert) const {
  const Transform transform(basis, ring, field);
  const Samples values = transform.split(element);
  const unsigned degree = ring.n / basis.blocks();
  const size_t size = degree * points;
  const auto rows = to_vector(seq(degree));
  Samples result(values.size());
  for (unsigned leaf = 0; leaf < basis.blocks(); ++leaf) {
    std::vector<Samples> columns{ArrayRef(values).slice(leaf * size, size)};
    while (columns.size() < degree) {
      Samples shifted = columns.back();
      shifted.insert(shifted.begin(), points, 0);
      for (const RingTerm term : transform.tailOf(leaf))
        field.addMultiple(&shifted[term.power * points], field.reduce(term.coefficient),
                          &shifted[size], points);
      shifted.resize(size);
      columns.push_back(std::move(shifted));
    }
    const Samples reciprocal = invert(determinant(columns, rows));
    for (unsigned i = 0; i < degree; ++i)
      field.addProduct(&result[leaf * size + i * points], 1, cofactor(columns, rows, i).data(),
                       reciprocal.data(), points);
  }
  return transform.join(std::move(result));
}

size_t pointsIn(const Samples &words, const Argument &argument) {
  return words.size() / (argument.count * argument.length());
}

} // namespace

Samples defineOutput(const Contract &contract, ArrayRef<Samples> inputs, Inverter invert) {
  const Evaluator evaluator(contract, pointsIn(inputs.front(), contract.inputs.front()));
  std::vector<Samples> values;
  auto evaluate = [&](const Formula &formula) {
    const unsigned x = formula.x;
    switch (formula.kind) {
    case Formula::Input:
      return evaluator.decode(contract.inputs[formula.input], inputs[formula.input],
                              formula.element);
    case Formula::Sum:
      return evaluator.combine(values[x], 1, values[formula.y]);
    case Formula::Difference:
      return evaluator.combine(values[x], -1, values[formula.y]);
    case Formula::Product:
      return multiplyInRing(values[x], values[formula.y], contract.ring, contract.field);
    case Formula::Multiple:
      return evaluator.combine(Samples(values[x].size()), formula.factor, values[x]);
    case Formula::Inverse:
      return evaluator.inverse(values[x], formula.basis, invert);
    case Formula::Monomial:
      return evaluator.monomial(formula.factor, formula.power);
    }
    llvm_unreachable("unknown formula");
  };
  for (const Formula &formula : contract.function)
    values.push_back(evaluate(formula));

  Samples words;
  auto result = contract.results.begin();
  for (const Argument &output : contract.outputs)
    for (unsigned index = 0; index < output.count; ++index)
      evaluator.encode(output, values[*result++], words);
  return words;
}

Samples defineCache(const Contract &contract, const Argument &cache, const Samples &cached) {
  const Argument &source = contract.inputs[*cache.cacheOf];
  const Evaluator evaluator(contract, pointsIn(cached, source));
  Samples words;
  for (unsigned index = 0; index < cache.count; ++index)
    evaluator.encode(cache, evaluator.decode(source, cached, index), words);
  return words;
}

} // namespace bfly::verify
