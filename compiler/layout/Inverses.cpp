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

class LeafInverter {
public:
  LeafInverter(NodeBuilder &builder, const AdditionChain &chain, unsigned norms, unsigned base)
      : builder(builder), chain(chain), norms(norms), base(base) {}

  Leaf invert(const Leaf &a) {
    switch (a.size()) {
    case 1:
      return {reciprocal(a[0])};
    case 2:
      return quadratic(a[0], a[1]);
    case 3:
      return cubic(a);
    default:
      return quartic(a);
    }
  }

private:
  NodeId mul(NodeId a, NodeId b) { return builder.times(a, b, base); }
  NodeId add(NodeId a, NodeId b) { return builder.plus(a, b, base); }
  NodeId sub(NodeId a, NodeId b) { return builder.minus(a, b, base); }
  NodeId wrap(NodeId a) { return builder.wrap(a, base); }
  NodeId twice(NodeId a) { return add(a, a); }

  NodeId reciprocal(NodeId norm) {
    unsigned &words = builder.flow.network.buffers[norms].words;
    store(builder, norm, norms, words, base);
    words += builder.lanes;
    std::vector<NodeId> powers{norm};
    for (auto [a, b] : chain)
      powers.push_back(mul(powers[a], powers[b]));
    // One multiply here can put right the scale of every coefficient.
    return builder.scale(powers.back(), [](unsigned) { return 1; }, base);
  }

  Leaf quadratic(NodeId a, NodeId b) {
    const NodeId square = mul(a, a);
    const NodeId inverse = reciprocal(sub(square, wrap(mul(b, b))));
    return {mul(a, inverse), sub(zero, mul(b, inverse))};
  }

  Leaf cubic(const Leaf &a) {
    auto minor = [&](NodeId x, NodeId y, NodeId z) { return sub(x, mul(y, z)); };
    const NodeId square = mul(a[0], a[0]);
    const Leaf adjugate{sub(square, wrap(mul(a[1], a[2]))),
                        minor(wrap(mul(a[2], a[2])), a[0], a[1]),
                        minor(mul(a[1], a[1]), a[0], a[2])};
    const Leaf terms{mul(a[0], adjugate[0]), mul(a[2], adjugate[1]), mul(a[1], adjugate[2])};
    const NodeId inverse = reciprocal(add(terms[0], wrap(add(terms[1], terms[2]))));
    return {mul(adjugate[0], inverse), mul(adjugate[1], inverse), mul(adjugate[2], inverse)};
  }

  /// With y = x^2, a leaf is E(y) + x O(y). Times E - x O it is E^2 - y O^2, a quadratic in y.
  Leaf quartic(const Leaf &a) {
    const Leaf squares{mul(a[0], a[0]), mul(a[1], a[1]), mul(a[2], a[2]), mul(a[3], a[3])};
    const NodeId low = add(squares[0], wrap(sub(squares[2], twice(mul(a[1], a[3])))));
    const NodeId cross = sub(twice(mul(a[0], a[2])), squares[1]);
    const Leaf b = quadratic(low, sub(cross, wrap(squares[3])));
    Leaf result(4);
    for (unsigned odd : {0, 1}) {
      const Leaf terms{mul(a[odd], b[0]), wrap(mul(a[odd + 2], b[1])), mul(a[odd], b[1]),
                       mul(a[odd + 2], b[0])};
      for (unsigned high : {0, 1}) {
        const NodeId sum = add(terms[2 * high], terms[2 * high + 1]);
        result[odd + 2 * high] = odd ? sub(zero, sum) : sum;
      }
    }
    return result;
  }

  NodeBuilder &builder;
  const AdditionChain &chain;
  unsigned norms;
  unsigned base;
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

Vectors expandInverse(NodeBuilder &builder, const Vectors &value) {
  // Modulo 2 the power q - 2 would send 0 to 1.
  const AdditionChain chain = shortestChain(std::max<int64_t>(builder.q - 2, 1));
  const unsigned norms = bufferOfNorms(builder.flow, builder.q);
  Vectors result;
  for (unsigned base : leafBases(builder.step)) {
    const Leaf inverse =
        LeafInverter(builder, chain, norms, base).invert(leafAt(value, base, builder.step.degree));
    for (auto [k, coefficient] : llvm::enumerate(inverse))
      result[base + k] = builder.add(Node::Copy, coefficient, base + k);
  }
  return result;
}

} // namespace bfly
