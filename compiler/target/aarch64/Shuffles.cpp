// The shuffles of NEON: which instruction does a mask, and which shuffles the layout may use.

#include "target/aarch64/Tables.h"

namespace bfly::aarch64 {
namespace {

/// Whether each element comes from where `pick` says, as numbered across both operands from the one
/// that gives the first. An operand may stand for both.
template <typename Pick> bool follows(const Mask &mask, Pick pick) {
  const bool isSingle = mask.hasOneOperand();
  return mask.all([&](int element) {
    const int from = pick(element);
    return mask.placeOf(element) == from % mask.size() &&
           (isSingle || mask.operandOf(element) == (mask.operandOf(0) ^ from / mask.size()));
  });
}

/// The even elements of both operands in turn, or the odd ones.
bool transposes(const Mask &mask) {
  return follows(mask,
                 [&](int at) { return at % 2 * mask.size() + (at & ~1) + mask.placeOf(0) % 2; });
}

/// The lower halves of both operands in turn, or the upper ones.
bool zips(const Mask &mask) {
  const int start = mask.placeOf(0) == 0 ? 0 : mask.size() / 2;
  return follows(mask, [&](int at) { return at % 2 * mask.size() + start + at / 2; });
}

bool unzips(const Mask &mask) {
  return follows(mask, [&](int at) { return 2 * at + mask.placeOf(0) % 2; });
}

bool slides(const Mask &mask) {
  return follows(mask, [&](int at) { return mask.placeOf(0) + at; });
}

bool reversesPairs(const Mask &mask) {
  return follows(mask, [](int at) { return at ^ 1; });
}

} // namespace

std::vector<ShuffleRow> shuffles() {
  const Work permute{{Permute}};
  return {
      {"trn", transposes, permute},
      {"zip", zips, permute},
      {"uzp", unzips, permute},
      {"ext", slides, permute},
      {"rev", reversesPairs, permute},
      {"tbl", [](const Mask &mask) { return mask.hasOneOperand(); }, {{Lookup}, inRegisters, 1}},
      // Its two operands must be in neighbouring registers, which may take a copy.
      {"tbl", [](const Mask &) { return true; }, {{Lookup, Simple}, inRegisters, 2}},
  };
}

std::vector<BitShuffle> offerShuffles(unsigned laneBits, WordType) {
  std::vector<BitShuffle> offers = BitShuffle::permutations(laneBits, 0, laneBits);
  // trn, zip and uzp, on elements of each size.
  for (unsigned bit = 0; bit < laneBits; ++bit)
    offers.insert(offers.end(), {BitShuffle::exchange(laneBits, bit, laneBits),
                                 BitShuffle::interleave(laneBits, bit, laneBits - 1),
                                 BitShuffle::interleave(laneBits, bit, laneBits - 1).inverse()});
  return offers;
}

} // namespace bfly::aarch64
