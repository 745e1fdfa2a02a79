#include "harness/Inputs.h"

#include <algorithm>
#include <bit>

namespace harness {
namespace {

/// `word` gives each word of an input from its place in the standard order.
template <typename Word> Values wordsOf(const Ring &ring, const Layout &layout, Word word) {
  Values words(layout.freeWords(ring));
  for (size_t p = 0; p < words.size(); ++p)
    words[p] = word(layout.order[p % ring.n]);
  return words;
}

class Collector {
public:
  explicit Collector(const Contract &contract)
      : contract(contract), ring(contract.ring), random(uint64_t(ring.q) << 16 | ring.n) {}

  std::vector<Arguments> collect() {
    addSignPatterns();
    if (contract.contains(Expression::Multiply))
      addGreatestProducts();
    if (contract.returnsFlag())
      addSingularLeaves();
    addDraws();
    return all;
  }

private:
  /// `word` is given an input's range, whether the input is an odd one, and a place.
  template <typename Word> void addWords(Word word) {
    Arguments &arguments = all.emplace_back();
    for (const Layout &input : contract.inputs)
      arguments.push_back(wordsOf(ring, input, [&](int64_t place) {
        return word(input.range, arguments.size() % 2, place);
      }));
  }

  /// Each input stands for the element that it is given, as far as its range has the words.
  template <typename Element> void addElements(Element element) {
    Arguments &arguments = all.emplace_back();
    for (const Layout &input : contract.inputs) {
      Values words;
      while (words.size() < size_t(input.freeWords(ring)))
        for (int64_t value : input.encode(ring, element(arguments.size() % 2)))
          words.push_back(nearestWord(input.range, value));
      arguments.push_back(words);
    }
  }

  /// Any congruent word, or else the end of the range that has the sign of the centred value.
  int64_t nearestWord(Range range, int64_t value) {
    int64_t word = range.lift(value, ring.q);
    if (word > range.hi)
      return value > ring.q / 2 ? range.lo : range.hi;
    return word + ring.q * random.between(0, (range.hi - word) / ring.q);
  }

  void addSignPatterns() {
    // Odd and even inputs flip separately, so a product meets each pair of ends.
    for (int flips = 0; flips < (contract.inputs.size() == 1 ? 2 : 4); ++flips)
      addWords(
          [&](Range range, int odd, int64_t) { return flips >> odd & 1 ? range.lo : range.hi; });

    // Any level combines the halves or the thirds of blocks whose length divides n.
    for (int radix : {2, 3})
      for (int stride = 1; stride < ring.n; ++stride)
        for (int part = 0; part < radix && ring.n % (radix * stride) == 0; ++part)
          addWords([&](Range range, int odd, int64_t place) {
            return place / stride % radix == (odd ? 0 : part) ? range.hi : range.lo;
          });
  }

  /// In each ring, all the terms of the fullest coefficient have one sign. So a product over other
  /// primes is greatest when every coefficient is at one end: of its range, or of the centred
  /// range that the compiler may first reduce it to.
  void addGreatestProducts() {
    for (int signs = 0; signs < 4; ++signs)
      addElements([&](int odd) { return Values(ring.n, ring.q / 2 + (signs >> odd & 1)); });
    for (int round = 0; round < 4; ++round)
      addElements([&](int) { return Values(ring.n, random.between(0, ring.q - 1)); });
  }

  /// A zero in a leaf of the finest basis makes one leaf singular in every coarser basis, though
  /// not zero there. A zero in a leaf of the input's own basis is the plainer case.
  void addSingularLeaves() {
    const int levels = oracle::maxLevels(ring);
    for (const Basis &basis :
         {Basis(ring, levels, oracle::roots(ring, levels)[0]), contract.inputs.back().basis}) {
      const int degree = basis.leafDegree(), leaves = ring.n / degree;
      // The leaf before the first stands for none.
      for (int leaf : {-1, 0, leaves - 1, int(random.between(0, leaves - 1))})
        addElements([&](int) {
          Values values(ring.n);
          for (int i = 0; i < ring.n; ++i)
            values[i] = i / degree == leaf ? 0 : random.between(1, ring.q - 1);
          return basis.interpolate(values);
        });
    }
  }

  void addDraws() {
    addElements([&](int) { return Values(ring.n); });
    for (int round = 0; round < std::clamp(2048 / ring.n, 1, 16); ++round) {
      addWords([&](Range range, int, int64_t) { return random.oneIn(2) ? range.lo : range.hi; });
      // A final reduction that is off by one shows only beside a multiple of q.
      addWords([&](Range range, int, int64_t) {
        int64_t multiple = random.between(range.lo, range.hi) / ring.q * ring.q;
        return std::clamp(multiple + random.between(-1, 1), range.lo, range.hi);
      });
      all.push_back(uniformArguments(contract, random));
    }
  }

  const Contract &contract;
  const Ring &ring;
  Random random;
  std::vector<Arguments> all;
};

} // namespace

Values signPattern(const Ring &ring, const Layout &layout, unsigned mask, bool flip) {
  return wordsOf(ring, layout, [&](unsigned place) {
    return std::popcount(place & mask) % 2 == flip ? layout.range.hi : layout.range.lo;
  });
}

Arguments uniformArguments(const Contract &contract, Random &random) {
  Arguments arguments;
  for (const Layout &input : contract.inputs)
    arguments.push_back(wordsOf(contract.ring, input, [&](int64_t) {
      return random.between(input.range.lo, input.range.hi);
    }));
  return arguments;
}

std::vector<Arguments> extremeAndRandomArguments(const Contract &contract) {
  return Collector(contract).collect();
}

} // namespace harness
