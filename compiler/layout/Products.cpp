// The schoolbook method and Karatsuba's, for leaves modulo x^d - c.

#include "layout/Products.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

using LeafPair = std::pair<Leaf, Leaf>;

class LeafMultiplier {
public:
  LeafMultiplier(NodeBuilder &builder, unsigned base, unsigned karatsubaFrom)
      : builder(builder), base(base), degree(builder.step.degree), karatsubaFrom(karatsubaFrom) {}

  void run(llvm::ArrayRef<const Vectors *> operands, Vectors &result) {
    std::vector<LeafPair> plain;
    std::vector<Leaf> terms(degree);
    for (const Step::Factors &product : builder.step.products) {
      Leaf a = leafAt(*operands[product.left], base, degree),
           b = leafAt(*operands[product.right], base, degree);
      if (!product.cache) {
        plain.emplace_back(std::move(a), std::move(b));
        continue;
      }
      // The cache has the coefficients that wrap around, already times the leaf's constant.
      const Leaf cache = leafAt(*operands[*product.cache], base, degree);
      for (unsigned k = 0; k < degree; ++k)
        for (unsigned i = 0; i < degree; ++i)
          terms[k].push_back(builder.times(a[i], i <= k ? b[k - i] : cache[degree + k - i], at(k)));
    }
    Leaf whole = plain.empty() ? Leaf() : multiply(plain);
    whole.resize(2 * degree, zero);
    for (unsigned k = 0; k < degree; ++k) {
      const NodeId low = builder.plus(builder.sum(terms[k], at(k)), whole[k], at(k));
      result.set(at(k), builder.plus(low, builder.wrap(whole[degree + k], at(k)), at(k)));
    }
  }

private:
  unsigned at(size_t coefficient) const { return base + coefficient % degree; }

  /// The sum of the products, before any term wraps around.
  Leaf multiply(llvm::ArrayRef<LeafPair> products) {
    const size_t size = products[0].first.size();
    return size % 2 == 0 && size >= karatsubaFrom ? karatsuba(products, size / 2)
                                                  : schoolbook(products, size);
  }

  Leaf schoolbook(llvm::ArrayRef<LeafPair> products, size_t size) {
    Leaf whole;
    for (size_t k = 0; k < 2 * size - 1; ++k) {
      Leaf terms;
      for (const auto &[a, b] : products)
        for (size_t i = k < size ? 0 : k - size + 1; i <= std::min(k, size - 1); ++i)
          terms.push_back(builder.times(a[i], b[k - i], at(k)));
      whole.push_back(builder.sum(terms, at(k)));
    }
    return whole;
  }

  /// The subtractions are made once for the whole sum.
  Leaf karatsuba(llvm::ArrayRef<LeafPair> products, size_t half) {
    auto lowOf = [&](const Leaf &x) { return Leaf(x.begin(), x.begin() + half); };
    auto highOf = [&](const Leaf &x) { return Leaf(x.begin() + half, x.end()); };
    auto sumOf = [&](const Leaf &x) {
      Leaf sum;
      for (size_t i = 0; i < half; ++i)
        sum.push_back(builder.plus(x[i], x[half + i], at(i)));
      return sum;
    };
    auto part = [&](auto of) {
      std::vector<LeafPair> halves;
      for (const auto &[a, b] : products)
        halves.push_back(LeafPair{of(a), of(b)});
      return multiply(halves);
    };
    const Leaf low = part(lowOf), high = part(highOf), both = part(sumOf);
    Leaf whole = low;
    whole.push_back(zero);
    whole.append(high);
    for (size_t k = 0; k < both.size(); ++k) {
      const unsigned place = at(half + k);
      const NodeId middle = builder.minus(builder.minus(both[k], low[k], place), high[k], place);
      whole[half + k] = builder.plus(whole[half + k], middle, place);
    }
    return whole;
  }

  NodeBuilder &builder;
  unsigned base;
  unsigned degree;
  unsigned karatsubaFrom;
};

} // namespace

Leaf leafAt(const Vectors &polynomial, unsigned base, unsigned degree) {
  Leaf leaf;
  for (unsigned k = 0; k < degree; ++k)
    leaf.push_back(polynomial.get(base + k));
  return leaf;
}

std::vector<unsigned> leafBases(const Step &step) {
  std::vector<unsigned> bases = basesOf(step.lanes, step.length);
  llvm::erase_if(bases, [&](unsigned base) { return base % step.degree != 0; });
  return bases;
}

Vectors expandProduct(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands,
                      unsigned karatsubaFrom) {
  Vectors result;
  for (unsigned base : leafBases(builder.step))
    LeafMultiplier(builder, base, karatsubaFrom).run(operands, result);
  return result;
}

} // namespace bfly
