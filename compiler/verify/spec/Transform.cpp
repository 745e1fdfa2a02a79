// A level of radix k reads a block as a polynomial in y = x^d with k coefficients. Its remainder
// mod x^d - w is its value at y = w, so a level evaluates, and its inverse interpolates.

#include "verify/spec/Transform.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace bfly::verify {
namespace {

/// The coefficients of the polynomial that is 1 at one of the nodes, and 0 at the others.
llvm::SmallVector<Residue, 3> lagrange(llvm::ArrayRef<Residue> nodes, size_t one, Field field) {
  llvm::SmallVector<Residue, 3> coefficients{1};
  Residue value = 1;
  for (size_t other = 0; other < nodes.size(); ++other) {
    if (other == one)
      continue;
    const int64_t node = nodes[other];
    coefficients.insert(coefficients.begin(), 0);
    for (size_t i = 0; i + 1 < coefficients.size(); ++i)
      coefficients[i] = field.reduce(coefficients[i] - node * coefficients[i + 1]);
    value = field.multiply(value, field.reduce(nodes[one] - node));
  }
  const Residue scale = field.inverse(value);
  for (Residue &coefficient : coefficients)
    coefficient = field.multiply(coefficient, scale);
  return coefficients;
}

} // namespace

Samples Transform::split(Samples values) const {
  size_t parents = 1;
  for (const std::vector<Residue> &level : constants) {
    const size_t radix = level.size() / parents;
    const size_t size = values.size() / level.size();
    Samples blocks(values.size());
    for (size_t block = 0; block < level.size(); ++block)
      for (size_t part = 0; part < radix; ++part)
        field.addMultiple(&blocks[block * size], field.power(level[block], part),
                          &values[(block - block % radix + part) * size], size);
    values = std::move(blocks);
    parents = level.size();
  }
  return values;
}

Samples Transform::join(Samples values) const {
  for (size_t index = constants.size(); index-- > 0;) {
    const llvm::ArrayRef<Residue> level = constants[index];
    const size_t radix = level.size() / (index == 0 ? 1 : constants[index - 1].size());
    const size_t size = values.size() / level.size();
    Samples parents(values.size());
    for (size_t block = 0; block < level.size(); ++block) {
      const size_t first = block - block % radix;
      const auto weights = lagrange(level.slice(first, radix), block % radix, field);
      for (size_t part = 0; part < radix; ++part)
        field.addMultiple(&parents[(first + part) * size], weights[part], &values[block * size],
                          size);
    }
    values = std::move(parents);
  }
  return values;
}

std::vector<RingTerm> Transform::tailOf(unsigned leaf) const {
  return constants.empty() ? ring.tail() : std::vector<RingTerm>{{constants.back()[leaf], 0}};
}

} // namespace bfly::verify
