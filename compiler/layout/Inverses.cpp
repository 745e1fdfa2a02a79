// The adjugate and the norm for each degree of leaf, and the chain of products for the power q - 2.

#include "layout/Inverses.h"

#include "layout/Memory.h"
#include "layout/Products.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Each link is the product of two earlier powers, numbered from the base, which is 0.
using AdditionChain = std::vector<std::pair<unsigned, unsigned>>;

/// Goes down the exponent's bits, taking up to `width` of them at a time.
AdditionChain slidingWindow(uint64_t exponent, unsigned width) {
  AdditionChain chain;
  auto link = [&](unsigned a, unsigned b) -> unsigned {
    chain.emplace_back(a, b);
    return chain.size();
  };
  std::vector<unsigned> oddPowers{0};
  std::optional<unsigned> square, result;
  for (int top = llvm::Log2_64(exponent); top >= 0;) {
    int bottom = exponent >> top & 1 ? std::max(top - static_cast<int>(width) + 1, 0) : top;
    while (bottom < top && !(exponent >> bottom & 1))
      ++bottom;
    const uint64_t digit = exponent >> bottom & ((uint64_t{2} << (top - bottom)) - 1);
    for (; top >= bottom; --top)
      if (result)
        result = link(*result, *result);
    if (digit == 0)
      continue;
    while (oddPowers.size() <= digit / 2) {
      square = square ? *square : link(0, 0);
      oddPowers.push_back(link(oddPowers.back(), *square));
    }
    result = result ? link(*result, oddPowers[digit / 2]) : oddPowers[digit / 2];
  }
  return chain;
}

AdditionChain shortestChain(uint64_t exponent) {
  AdditionChain best = slidingWindow(exponent, 1);
  for (unsigned width : {2, 3, 4})
    if (AdditionChain chain = slidingWindow(exponent, width); chain.size() < best.size())
      best = std::move(chain);
  return best;
}

/// The arithmetic on one vector of leaves, or of norms.
class LeafArithmetic {
protected:
  LeafArithmetic(NodeBuilder &builder, unsigned base) : builder(builder), base(base) {}

  NodeId mul(NodeId a, NodeId b) { return builder.times(a, b, base); }
  NodeId add(NodeId a, NodeId b) { return builder.plus(a, b, base); }
  NodeId sub(NodeId a, NodeId b) { return builder.minus(a, b, base); }
  NodeId wrap(NodeId a) { return builder.wrap(a, base); }
  NodeId twice(NodeId a) { return add(a, a); }

  NodeBuilder &builder;
  unsigned base;
};

/// Finds the norm of a leaf, and later, from the norm's inverse, that of the leaf.
class LeafInverter : LeafArithmetic {
public:
  LeafInverter(NodeBuilder &builder, const Vectors &value, unsigned base)
      : LeafArithmetic(builder, base), a(leafAt(value, base, builder.step.degree)) {}

  NodeId norm() {
    if (a.size() == 1)
      return a[0];
    if (a.size() == 3)
      return cubicNorm();
    parts = a.size() == 2 ? a : halved();
    const NodeId square = mul(parts[0], parts[0]);
    return sub(square, wrap(mul(parts[1], parts[1])));
  }

  void finish(NodeId reciprocal, Vectors &result) {
    Leaf inverse(a.size() == 1 ? 1 : 0, reciprocal);
    for (const NodeId part : parts)
      inverse.push_back(mul(part, reciprocal));
    if (a.size() == 2)
      inverse[1] = sub(zero, inverse[1]);
    if (a.size() == 4)
      inverse = timesConjugate(inverse[0], inverse[1]);
    for (auto [k, coefficient] : llvm::enumerate(inverse))
      result[base + k] = builder.add(Node::Copy, coefficient, base + k);
  }

private:
  NodeId cubicNorm() {
    auto minor = [&](NodeId x, NodeId y, NodeId z) { return sub(x, mul(y, z)); };
    const NodeId square = mul(a[0], a[0]);
    parts = {sub(square, wrap(mul(a[1], a[2]))), minor(wrap(mul(a[2], a[2])), a[0], a[1]),
             minor(mul(a[1], a[1]), a[0], a[2])};
    const Leaf terms{mul(a[0], parts[0]), mul(a[2], parts[1]), mul(a[1], parts[2])};
    return add(terms[0], wrap(add(terms[1], terms[2])));
  }

  /// With y = x^2, a leaf of degree 4 is E(y) + x O(y). Times its conjugate E - x O, it is
  /// E^2 - y O^2, which has degree 2 in y.
  Leaf halved() {
    const Leaf squares{mul(a[0], a[0]), mul(a[1], a[1]), mul(a[2], a[2]), mul(a[3], a[3])};
    const NodeId low = add(squares[0], wrap(sub(squares[2], twice(mul(a[1], a[3])))));
    const NodeId cross = sub(twice(mul(a[0], a[2])), squares[1]);
    return {low, sub(cross, wrap(squares[3]))};
  }

  /// (E - x O) (u - v y)
  Leaf timesConjugate(NodeId u, NodeId v) {
    const NodeId wrapped = wrap(v);
    // The terms are so ordered that double words take just four different pairs of factors.
    auto combine = [&](NodeId x, NodeId y, unsigned odd, bool negatesFirst) {
      const NodeId p = a[odd], r = a[odd + 2];
      if (builder.summation == Summation::InWords) {
        const NodeId first = mul(p, x), second = mul(r, y);
        return negatesFirst ? sub(second, first) : sub(first, second);
      }
      const NodeId first = builder.timesDouble(x, negatesFirst ? sub(zero, p) : p, base);
      return builder.narrow(
          add(first, builder.timesDouble(y, negatesFirst ? r : sub(zero, r), base)), base);
    };
    return {combine(u, wrapped, 0, false), combine(u, wrapped, 1, true), combine(v, u, 0, true),
            combine(v, u, 1, false)};
  }

  const Leaf a;
  /// What the inverse of the norm multiplies: for degree 3 the adjugate, and for 2 and 4 a leaf of
  /// degree 2.
  Leaf parts;
};

class NormInverter : LeafArithmetic {
public:
  NormInverter(NodeBuilder &builder, const AdditionChain &chain, unsigned base)
      : LeafArithmetic(builder, base), chain(chain) {}

  /// Replaces each by its inverse.
  void invert(llvm::MutableArrayRef<NodeId> norms) {
    if (norms.size() == 1) {
      norms[0] = power(norms[0]);
      return;
    }
    // A binary tree, in which node k is the product of 2 k and 2 k + 1, and the norms come last.
    const size_t count = norms.size();
    std::vector<NodeId> products(count), inverses(2 * count);
    for (const NodeId norm : norms)
      products.push_back(builder.add(Node::NonZero, norm, builder[norm].indices[0]));
    for (size_t k = count; --k > 0;)
      products[k] = mul(products[2 * k], products[2 * k + 1]);
    inverses[1] = power(products[1]);
    for (size_t k = 2; k < 2 * count; ++k)
      inverses[k] = mul(products[k ^ 1], inverses[k / 2]);
    for (auto [k, norm] : llvm::enumerate(norms))
      norm = builder.add(Node::ZeroWhere, {inverses[count + k], norm}, builder[norm].indices[0]);
  }

private:
  NodeId power(NodeId value) {
    std::vector<NodeId> powers{value};
    for (auto [a, b] : chain)
      powers.push_back(mul(powers[a], powers[b]));
    // One multiply here can put right the scale of every coefficient that follows from it.
    return builder.scale(powers.back(), [](unsigned) { return 1; }, base);
  }

  const AdditionChain &chain;
};

unsigned bufferOfNorms(Dataflow &flow, int64_t q) {
  std::vector<Buffer> &buffers = flow.network.buffers;
  auto found = llvm::find_if(buffers, [](const Buffer &buffer) { return buffer.testedForZero; });
  if (found != buffers.end())
    return found - buffers.begin();
  // In any scale and within 0..q-1, a word is 0 exactly if its norm is.
  const unsigned added = flow.addTemporary(0, std::nullopt);
  buffers[added].required = {0, q - 1};
  buffers[added].testedForZero = true;
  return added;
}

} // namespace

Vectors expandInverse(NodeBuilder &builder, const Vectors &value, unsigned together) {
  // Modulo 2 the power q - 2 would send 0 to 1.
  const AdditionChain chain = shortestChain(std::max<int64_t>(builder.q - 2, 1));
  const unsigned buffer = bufferOfNorms(builder.flow, builder.q);
  const std::vector<unsigned> bases = leafBases(builder.step);
  const bool shares = together > 1 && bases.size() > 1 && !chain.empty();

  std::vector<LeafInverter> leaves;
  std::vector<NodeId> norms;
  leaves.reserve(bases.size());
  norms.reserve(bases.size());
  for (const unsigned base : bases)
    norms.push_back(leaves.emplace_back(builder, value, base).norm());

  // Shared chains tie many vectors together, so the work before and after them has loops of its
  // own.
  if (shares)
    builder.beginStep();
  for (auto [base, norm] : llvm::zip(bases, norms)) {
    unsigned &words = builder.flow.network.buffers[buffer].words;
    store(builder, norm, buffer, std::exchange(words, words + builder.lanes), base);
  }
  const size_t size =
      shares ? llvm::divideCeil(bases.size(), llvm::divideCeil(bases.size(), together)) : 1;
  for (size_t first = 0; first < bases.size(); first += size)
    NormInverter(builder, chain, bases[first])
        .invert(llvm::MutableArrayRef(norms).drop_front(first).take_front(size));
  if (shares)
    builder.beginStep();

  Vectors result;
  for (auto [leaf, reciprocal] : llvm::zip(leaves, norms))
    leaf.finish(reciprocal, result);
  return result;
}

} // namespace bfly
