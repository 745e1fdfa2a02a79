// Builds shuffles of position bits, and turns them into masks.

#include "target/Shuffles.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {

BitShuffle BitShuffle::identity(unsigned laneBits) {
  BitShuffle shuffle{llvm::SmallVector<unsigned, 6>(laneBits + 1)};
  std::iota(shuffle.from.begin(), shuffle.from.end(), 0);
  return shuffle;
}

BitShuffle BitShuffle::exchange(unsigned laneBits, unsigned a, unsigned b) {
  BitShuffle shuffle = identity(laneBits);
  std::swap(shuffle.from[a], shuffle.from[b]);
  return shuffle;
}

BitShuffle BitShuffle::interleave(unsigned laneBits, unsigned low, unsigned high) {
  BitShuffle shuffle = identity(laneBits);
  shuffle.from[low] = laneBits;
  for (unsigned bit = low + 1; bit <= high; ++bit)
    shuffle.from[bit] = bit - 1;
  shuffle.from[laneBits] = high;
  return shuffle;
}

std::vector<BitShuffle> BitShuffle::permutations(unsigned laneBits, unsigned first, unsigned last) {
  std::vector<BitShuffle> all;
  BitShuffle shuffle = identity(laneBits);
  while (first < last && std::next_permutation(&shuffle.from[first], &shuffle.from[last]))
    all.push_back(shuffle);
  return all;
}

BitShuffle BitShuffle::inverse() const {
  BitShuffle result = *this;
  for (auto [to, source] : llvm::enumerate(from))
    result.from[source] = to;
  return result;
}

std::vector<int> BitShuffle::mask(unsigned half) const {
  unsigned lanes = 1U << (from.size() - 1);
  std::vector<int> result(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane)
    for (auto [to, source] : llvm::enumerate(from))
      result[lane] |= ((half * lanes + lane) >> to & 1) << source;
  return result;
}

Mask::Mask(llvm::ArrayRef<int> words, WordType word) : picks(words), elementBits(word.bits) {
  auto keepsItsPair = [&](int element) {
    return picks[element] == (picks[element & ~1] & ~1) + element % 2;
  };
  for (; size() > 1 && all(keepsItsPair); elementBits *= 2) {
    for (size_t pair = 0; pair < picks.size() / 2; ++pair)
      picks[pair] = picks[2 * pair] / 2;
    picks.truncate(picks.size() / 2);
  }
}

} // namespace bfly
