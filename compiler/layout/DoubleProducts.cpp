// Lists the terms of each coefficient, two by two, since some targets multiply and add two at once.

#include "layout/DoubleProducts.h"

#include "layout/Products.h"

namespace bfly {
namespace {

/// The extension e of one vector of leaves, whose wrapped part is made when it is first needed.
class Extension {
public:
  Extension(NodeBuilder &builder, const Vectors &factor, const Vectors *cache, unsigned base)
      : builder(builder), factor(factor), cache(cache), base(base) {}

  /// The vector that starts at e[j].
  NodeId at(int j) {
    if (j >= 0)
      return factor.get(base + j);
    const unsigned index = base + builder.step.degree + j;
    auto [entry, isNew] = wrapped.try_emplace(j);
    if (isNew)
      entry->second = cache ? cache->get(index) : builder.wrap(factor.get(index), index);
    return entry->second;
  }

private:
  NodeBuilder &builder;
  const Vectors &factor;
  const Vectors *cache;
  unsigned base;
  std::map<int, NodeId> wrapped;
};

const Vectors *cacheOf(const Step::Factors &term, llvm::ArrayRef<const Vectors *> operands) {
  return term.cache ? operands[*term.cache] : nullptr;
}

/// The same term of two products makes a pair, so that few different pairs have to be brought
/// together. An odd product out pairs its own terms.
void multiplyAcross(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands, unsigned base,
                    Vectors &result) {
  const llvm::ArrayRef<Step::Factors> products = builder.step.products;
  const int degree = static_cast<int>(builder.step.degree);
  std::vector<Extension> extensions;
  extensions.reserve(products.size());
  for (const Step::Factors &term : products)
    extensions.emplace_back(builder, *operands[term.right], cacheOf(term, operands), base);

  for (int k = 0; k < degree; ++k) {
    const unsigned place = base + k;
    Leaf terms, pairs;
    for (size_t first = 0; first < products.size(); first += 2)
      for (int i = 0; i < degree; ++i)
        for (size_t p = first; p < std::min(first + 2, products.size()); ++p)
          terms.push_back(builder.timesDouble(operands[products[p].left]->get(base + i),
                                              extensions[p].at(k - i), place));
    llvm::erase(terms, zero);
    for (llvm::ArrayRef<NodeId> rest = terms; !rest.empty();
         rest = rest.drop_front(std::min<size_t>(rest.size(), 2)))
      pairs.push_back(builder.sum(rest.take_front(2), place));
    result.set(place, builder.narrow(builder.sum(pairs, place), place));
  }
}

/// Where an arranged factor keeps the pairs (e[j], e[j - 1]), for j from 2 - d to d - 1.
unsigned keyOf(const Step &step, unsigned base, int j) {
  return base + step.length * (step.degree + j);
}

void arrange(NodeBuilder &builder, const Vectors &factor, const Vectors *cache, unsigned base,
             Vectors &arranged) {
  const Step &step = builder.step;
  const int degree = static_cast<int>(step.degree);
  const unsigned lanes = builder.lanes;
  // A shuffle needs a vector, even one that is known to be 0.
  Vectors whole;
  for (unsigned index = base; index < base + step.degree; index += 2)
    whole[index] = builder.materialise(factor, index);

  Extension e(builder, whole, cache, base);
  for (int j = 2 - degree; j < degree; j += 2) {
    const unsigned place = base + (j + degree) % degree;
    // With one pair to a leaf, a single multiply can keep one lane and wrap the other.
    arranged[keyOf(step, base, j)] =
        degree == 2 && !cache
            ? builder.scale(
                  e.at(0),
                  [&](unsigned index) { return index % 2 == 0 ? 1 : step.constants[index / 2]; },
                  place)
            : builder.shuffle(
                  {e.at(j), e.at(j - 2)}, [&](unsigned lane) { return lane % 2 * lanes + lane; },
                  place);
    arranged[keyOf(step, base, j + 1)] =
        builder.shuffle(e.at(j), [](unsigned lane) { return lane ^ 1; }, place);
  }
}

void multiplyInPairs(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands, unsigned base,
                     Vectors &result) {
  const Step &step = builder.step;
  const int degree = static_cast<int>(step.degree);
  std::map<int, Leaf> terms;
  for (const Step::Factors &term : step.products) {
    Vectors own;
    if (!term.isArranged)
      arrange(builder, *operands[term.right], cacheOf(term, operands), base, own);
    const Vectors &arranged = term.isArranged ? *operands[term.right] : own;
    for (int k = 0; k < degree; k += 2)
      for (int i = 0; i < degree; i += 2)
        if (const NodeId a = operands[term.left]->get(base + i); a != zero)
          terms[k].push_back(multiplyPairs(builder, a, arranged.get(keyOf(step, base, k - i)),
                                           arranged.get(keyOf(step, base, k - i + 1)), base + k));
  }
  for (const auto &[k, sum] : terms)
    result.set(base + k, builder.narrow(builder.sum(sum, base + k), base + k));
}

} // namespace

NodeId multiplyPairs(NodeBuilder &builder, NodeId a, NodeId even, NodeId odd, unsigned base) {
  auto view = [&](llvm::ArrayRef<NodeId> operands, llvm::function_ref<unsigned(unsigned)> pick) {
    const NodeId id = builder.shuffle(operands, pick, base);
    builder[id].isView = true;
    return id;
  };
  auto product = [&](unsigned which) {
    const NodeId x = view(a, [&](unsigned lane) { return (lane & ~1U) + which; });
    const NodeId y = view({even, odd}, [&](unsigned lane) {
      return lane % 2 * builder.lanes + (lane & ~1U) + which;
    });
    return builder.timesDouble(x, y, base);
  };
  const NodeId first = product(0);
  return builder.plus(first, product(1), base);
}

Vectors expandArrange(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands) {
  // With a single lane, products take the factor as it is.
  if (builder.summation == Summation::InWords)
    return *operands[0];
  Vectors arranged;
  for (const unsigned base : leafBases(builder.step))
    arrange(builder, *operands[0], operands.size() > 1 ? operands[1] : nullptr, base, arranged);
  return arranged;
}

Vectors expandDoubleProduct(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands) {
  Vectors result;
  for (const unsigned base : leafBases(builder.step))
    (builder.summation == Summation::InPairs ? multiplyInPairs : multiplyAcross)(builder, operands,
                                                                                 base, result);
  return result;
}

} // namespace bfly
