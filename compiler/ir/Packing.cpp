// Chooses the bytes to load and the vectors to pack together, and packs lists of numbers.

#include "ir/Packing.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <numeric>

namespace bfly {

/// A smaller load would have to go through a scalar register.
constexpr int64_t leastWindow = 4;
/// More would crowd the registers.
constexpr unsigned mostMerged = 4;

Interval Packing::windowOf(int64_t word, VectorType vector) const {
  const Interval span = spanOf(word, vector.lanes);
  const int64_t size = std::max<int64_t>(std::bit_ceil<uint64_t>(span.size()), leastWindow);
  const int64_t vectorBytes = vector.bits() / 8, first = word / length * bytes();
  if (vectorBytes < blockBytes || size > std::min<int64_t>(vectorBytes, bytes()))
    return span;
  // In a vector of two blocks, the halves can meet in the middle. Then no byte changes its block.
  const int64_t best = size == vectorBytes && size == 2 * int64_t{blockBytes}
                           ? bitOf(word + vector.lanes / 2) / 8 - blockBytes
                           : span.lo;
  const int64_t start = std::clamp(best, std::max(first, span.hi + 1 - size),
                                   std::min(span.lo, first + bytes() - size));
  return {start, start + size - 1};
}

int64_t Packing::groupStart(int64_t word, VectorType vector) const {
  // With several blocks to a vector, a group also shares the cost of stopping at the right byte.
  const unsigned merged = vector.bits() < 8 * blockBytes || bits == vector.word.bits ? 1
                          : vector.bits() > 8 * blockBytes
                              ? mostMerged
                              : std::min(std::bit_floor(vector.word.bits / bits), mostMerged);
  const unsigned vectors = std::max(merged, 8 / std::gcd(8U, vector.lanes * bits));
  return word - word % length % (int64_t{vectors} * vector.lanes);
}

std::vector<int64_t> Packing::pack(llvm::ArrayRef<int64_t> words) const {
  std::vector<int64_t> result(words.size() / length * bytes());
  for (auto [position, word] : llvm::enumerate(words))
    for (unsigned bit = 0; bit < bits; ++bit)
      result[(bitOf(position) + bit) / 8] |= (word >> bit & 1) << (bitOf(position) + bit) % 8;
  return result;
}

std::vector<int64_t> Packing::unpack(llvm::ArrayRef<int64_t> packed) const {
  std::vector<int64_t> words(packed.size() / bytes() * length);
  for (auto [position, word] : llvm::enumerate(words))
    for (unsigned bit = 0; bit < bits; ++bit)
      word |= (packed[(bitOf(position) + bit) / 8] >> (bitOf(position) + bit) % 8 & 1) << bit;
  return words;
}

} // namespace bfly
