// The shuffles that each target offers to the layout, and what any other mask comes to.

#include "target/Core.h"
#include "target/Costs.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

class ShuffleTable {
public:
  explicit ShuffleTable(unsigned laneBits) : pairBit(laneBits) {}

  /// The pair's bit enters at `low`, and pushes the one at `high` out.
  BitShuffle interleave(unsigned low, unsigned high) const {
    BitShuffle shuffle = identity();
    shuffle.from[low] = pairBit;
    for (unsigned bit = low + 1; bit <= high; ++bit)
      shuffle.from[bit] = bit - 1;
    shuffle.from[pairBit] = high;
    return shuffle;
  }

  BitShuffle swap(unsigned a, unsigned b) const {
    BitShuffle shuffle = identity();
    std::swap(shuffle.from[a], shuffle.from[b]);
    return shuffle;
  }

  /// A shuffle keeps the cost that it was first added with.
  void add(BitShuffle shuffle, unsigned cost) {
    shuffle.cost = cost;
    if (llvm::none_of(rows, [&](const BitShuffle &row) { return row.from == shuffle.from; }))
      rows.push_back(std::move(shuffle));
  }

  /// Adds every permutation of the bits from `first` to before `last`.
  void addPermutations(unsigned first, unsigned last, unsigned cost) {
    BitShuffle shuffle = identity();
    while (first < last && std::next_permutation(&shuffle.from[first], &shuffle.from[last]))
      add(shuffle, cost);
  }

  std::vector<BitShuffle> rows;

private:
  BitShuffle identity() const {
    BitShuffle shuffle{llvm::SmallVector<unsigned, 6>(pairBit + 1)};
    std::iota(shuffle.from.begin(), shuffle.from.end(), 0);
    return shuffle;
  }

  unsigned pairBit;
};

/// A mask over the widest elements that it leaves whole.
struct Picks {
  Picks(llvm::ArrayRef<int> words, unsigned wordBits) : mask(words), bits(wordBits) {
    for (; mask.size() > 1 && movesPairs(); bits *= 2) {
      for (size_t pair = 0; pair < mask.size() / 2; ++pair)
        mask[pair] = mask[2 * pair] / 2;
      mask.truncate(mask.size() / 2);
    }
  }

  bool movesPairs() const {
    for (size_t lane = 0; lane < mask.size(); lane += 2)
      if (mask[lane] % 2 != 0 || mask[lane + 1] != mask[lane] + 1)
        return false;
    return true;
  }

  template <typename Predicate> bool all(Predicate holds) const {
    for (int lane = 0; lane < size(); ++lane)
      if (!holds(lane, mask[lane] % size(), mask[lane] / size()))
        return false;
    return true;
  }

  int size() const { return static_cast<int>(mask.size()); }

  llvm::SmallVector<int, 32> mask;
  unsigned bits;
};

} // namespace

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

std::vector<BitShuffle> Target::shuffles(unsigned laneBits, WordType word) const {
  const unsigned pairBit = laneBits;
  const unsigned segment = llvm::Log2_32(segmentBits / word.bits);
  const unsigned inner = std::min(laneBits, segment);
  // The lowest bit that selects among 32-bit elements.
  const unsigned element = segment - 2;
  ShuffleTable table(laneBits);

  // vpunpckl and vpunpckh, and vshufps, which undoes them on 32-bit elements.
  for (unsigned size = 0; size < inner; ++size)
    table.add(table.interleave(size, inner - 1), simpleCost);
  if (inner == segment)
    table.add(table.interleave(element, inner - 1).inverse(), simpleCost);
  // vperm2i128 and vshufi64x2 take half of their segments from each vector.
  for (unsigned bit = segment; bit < laneBits; ++bit)
    table.add(table.interleave(bit, laneBits - 1).inverse(), simpleCost);

  // vpshufd and vpshufb permute within a segment.
  table.addPermutations(element, inner, word.bits == 16 ? awkwardCost : simpleCost);
  table.addPermutations(0, inner, permutes == Elements ? slowCost : awkwardCost);
  // vpermd permutes 32-bit elements across segments.
  if (laneBits <= segment + 1) {
    table.addPermutations(element, laneBits, awkwardCost);
    return std::move(table.rows);
  }

  // With more than two segments there are too many to list. Of vpermt2d and vpermt2w, these are
  // the ones that bring the next level into place, or that restore the standard order.
  for (unsigned bit = 0; bit < laneBits; ++bit) {
    const unsigned cost = bit < element ? slowCost : awkwardCost;
    table.add(table.swap(bit, pairBit), cost);
    table.add(table.interleave(bit, laneBits - 1), cost);
    table.add(table.interleave(bit, laneBits - 1).inverse(), cost);
    for (unsigned other = std::max(bit + 1, segment); bit >= element && other < laneBits; ++other)
      table.add(table.swap(bit, other), cost);
  }
  return std::move(table.rows);
}

Work workOfShuffle(llvm::ArrayRef<int> mask, WordType word, const Target &target) {
  const Picks picks(mask, word.bits);
  const int segment = std::clamp<int>(target.segmentBits / picks.bits, 1, picks.size());
  const bool oneInput =
      picks.all([&](int, int, int input) { return input == mask[0] / std::ssize(mask); });
  const bool whole = picks.bits >= 32;

  if (picks.all([](int lane, int from, int) { return lane == from; }))
    return {whole ? Unit::Simple : Unit::Shuffle};
  if (picks.all([&](int lane, int from, int) { return lane / segment == from / segment; })) {
    const int start = picks.mask[0] % picks.size(), first = picks.mask[0] / picks.size();
    const bool unpacks = picks.all([&](int lane, int from, int input) {
      return from % segment == start + lane % segment / 2 && input == (first ^ lane % 2);
    });
    const bool halves = whole && picks.all([&](int lane, int, int input) {
      return input == (first ^ (2 * (lane % segment) >= segment));
    });
    if (unpacks || halves || (oneInput && whole))
      return {Unit::Shuffle};
    if (oneInput && target.permutes >= Target::Words)
      return {Unit::Shuffle, 1, 1};
    if (target.permutes < Target::Pairs)
      return {Unit::Shuffle, whole ? 2U : 3U, 2};
  }
  if (picks.bits >= target.segmentBits && (oneInput || picks.all([&](int lane, int, int input) {
        return input == picks.mask[2 * lane < picks.size() ? 0 : picks.size() - 1] / picks.size();
      })))
    return {Unit::Cross};
  if (target.permutes == Target::Pairs)
    return {whole ? Unit::Permute : Unit::PermuteWords, 1, 1};
  if (oneInput && whole)
    return {Unit::Permute, 1, picks.bits < 64};
  return {Unit::Cross, oneInput ? 2U : 4U, 2};
}

} // namespace bfly
