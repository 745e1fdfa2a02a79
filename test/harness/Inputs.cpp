#include "harness/Inputs.h"

#include <algorithm>
#include <bit>

namespace harness {
namespace {

template <typename Draw> Arguments drawWords(const Contract &contract, Draw draw) {
  Arguments arguments;
  for (const Layout &input : contract.inputs)
    for (int32_t &word : arguments.emplace_back(contract.ring.n))
      word = draw(input.range);
  return arguments;
}

} // namespace

Values signPattern(const Layout &layout, unsigned mask, bool flip) {
  Values words;
  for (unsigned place : layout.order)
    words.push_back(std::popcount(place & mask) % 2 == flip ? layout.range.hi : layout.range.lo);
  return words;
}

Arguments uniformArguments(const Contract &contract, Random &random) {
  return drawWords(contract, [&](Range range) { return random.between(range.lo, range.hi); });
}

std::vector<Arguments> extremeAndRandomArguments(const Contract &contract) {
  const Ring &ring = contract.ring;
  std::vector<Arguments> all;

  // Odd and even inputs flip separately, so a product meets each pair of ends.
  auto addPattern = [&](unsigned mask, unsigned flips) {
    Arguments &arguments = all.emplace_back();
    for (const Layout &input : contract.inputs)
      arguments.push_back(signPattern(input, mask, flips >> arguments.size() % 2 & 1));
  };
  for (unsigned flips = 0; flips < (contract.inputs.size() == 1 ? 2 : 4); ++flips)
    addPattern(0, flips);
  for (int mask = 1; mask < ring.n; mask *= 2) {
    addPattern(mask, 0);
    addPattern(mask, 1);
  }

  Random random(uint64_t(ring.q) << 16 | ring.n);
  auto anEnd = [&](Range range) { return random.oneIn(2) ? range.lo : range.hi; };
  // A final reduction that is off by one shows only beside a multiple of q.
  auto besideMultiple = [&](Range range) {
    int multiple = random.between(range.lo, range.hi) / ring.q * ring.q;
    return std::clamp(multiple + random.between(-1, 1), range.lo, range.hi);
  };
  all.push_back(
      drawWords(contract, [&](Range range) { return std::min(range.lift(0, ring.q), range.hi); }));
  for (int round = 0; round < std::clamp(2048 / ring.n, 1, 16); ++round) {
    all.push_back(drawWords(contract, anEnd));
    all.push_back(drawWords(contract, besideMultiple));
    all.push_back(uniformArguments(contract, random));
  }
  return all;
}

} // namespace harness
