// The shuffles of x86: which instruction does a mask, and which shuffles the layout may use.

#include "target/x86/Tables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace bfly::x86 {
namespace {

/// How many of a mask's elements a segment holds.
int perSegment(const Mask &mask) {
  return std::clamp<int>(segmentBits / mask.elementBits, 1, mask.size());
}

bool any(const Mask &) { return true; }
bool oneOperand(const Mask &mask) { return mask.hasOneOperand(); }
bool dwords(const Mask &mask) { return mask.elementBits >= 32; }
bool qwords(const Mask &mask) { return mask.elementBits >= 64; }
bool segments(const Mask &mask) { return mask.elementBits >= segmentBits; }

bool inPlace(const Mask &mask) {
  return mask.all([&](int element) { return mask.placeOf(element) == element; });
}

bool inSegments(const Mask &mask) {
  const int size = perSegment(mask);
  return mask.all([&](int element) { return mask.placeOf(element) / size == element / size; });
}

/// Each segment takes a run of neighbours from both operands in turn.
bool alternates(const Mask &mask) {
  const int size = perSegment(mask);
  return mask.all([&](int element) {
    return mask.placeOf(element) % size == mask.placeOf(0) + element % size / 2 &&
           mask.operandOf(element) == (mask.operandOf(0) ^ element % 2);
  });
}

/// The low half of each segment comes from one operand, and its high half from the other.
bool splitsSegments(const Mask &mask) {
  const int size = perSegment(mask);
  return mask.all([&](int element) {
    return mask.operandOf(element) == (mask.operandOf(0) ^ (2 * (element % size) >= size));
  });
}

/// Each half of the result comes from one operand.
bool splitsVector(const Mask &mask) {
  return mask.all([&](int element) {
    return mask.operandOf(element) ==
           mask.operandOf(2 * element < mask.size() ? 0 : mask.size() - 1);
  });
}

template <auto... tests> bool all(const Mask &mask) { return (tests(mask) && ...); }

} // namespace

std::vector<ShuffleRow> shuffles(Level level) {
  std::vector<ShuffleRow> rows;
  auto add = [&](Level first, Level last, ShuffleRow row) {
    if (first <= level && level <= last)
      rows.push_back(std::move(row));
  };
  auto one = [](UnitId unit, uint8_t masks = 0) { return Work{{unit}, secondOperand, masks}; };
  // Where no one instruction will do, LLVM finds a sequence of about this length.
  auto sequence = [](size_t length, UnitId unit) {
    return Work{llvm::SmallVector<UnitId, 8>(length, unit), neitherOperand, 2};
  };

  // clang-format off
  add(Sse2,   Avx512, {"vpblendd",   all<inPlace, dwords>,                    one(Simple)});
  add(Sse2,   Avx512, {"vpblendw",   inPlace,                                 one(Shuffle)});
  add(Sse2,   Avx512, {"vpunpck",    all<inSegments, alternates>,             one(Shuffle)});
  add(Sse2,   Avx512, {"vshufps",    all<inSegments, dwords, splitsSegments>, one(Shuffle)});
  add(Sse2,   Avx512, {"vpshufd",    all<inSegments, dwords, oneOperand>,     one(Shuffle)});
  add(Avx2,   Avx512, {"vpshufb",    all<inSegments, oneOperand>,             one(MaskShuffle, 1)});
  add(Sse2,   Avx2,   {"sequence",   all<inSegments, dwords>,                 sequence(2, Shuffle)});
  add(Sse2,   Avx2,   {"sequence",   inSegments,                              sequence(3, Shuffle)});
  add(Avx2,   Avx2,   {"vperm2i128", all<segments, splitsVector>,             one(Cross)});
  add(Avx2,   Avx2,   {"vpermq",     all<qwords, oneOperand>,                 one(Permute)});
  add(Avx2,   Avx2,   {"vpermd",     all<dwords, oneOperand>,                 one(Permute, 1)});
  add(Avx2,   Avx2,   {"sequence",   oneOperand,                              sequence(2, Cross)});
  add(Avx2,   Avx2,   {"sequence",   any,                                     sequence(4, Cross)});
  add(Avx512, Avx512, {"vshufi64x2", all<segments, splitsVector>,             one(Cross)});
  add(Avx512, Avx512, {"vpermt2d",   dwords,                                  one(Permute, 1)});
  add(Avx512, Avx512, {"vpermt2w",   any,                                     one(PermuteWords, 1)});
  // clang-format on
  return rows;
}

std::vector<BitShuffle> offerShuffles(unsigned laneBits, WordType word) {
  // The lowest bits of a position that select a segment, and a 32-bit element.
  const unsigned segment = llvm::Log2_32(segmentBits / word.bits), dword = segment - 2;
  const unsigned inner = std::min(laneBits, segment);
  auto interleave = [&](unsigned low, unsigned high) {
    return BitShuffle::interleave(laneBits, low, high);
  };
  std::vector<BitShuffle> offers;
  offers.reserve(inner);

  // vpunpckl and vpunpckh, and vshufps, which undoes them on 32-bit elements.
  for (unsigned bit = 0; bit < inner; ++bit)
    offers.push_back(interleave(bit, inner - 1));
  if (inner == segment)
    offers.push_back(interleave(dword, inner - 1).inverse());
  // vperm2i128 and vshufi64x2 take half of their segments from each vector.
  for (unsigned bit = segment; bit < laneBits; ++bit)
    offers.push_back(interleave(bit, laneBits - 1).inverse());
  // vpshufd and vpshufb permute within a segment.
  llvm::append_range(offers, BitShuffle::permutations(laneBits, dword, inner));
  llvm::append_range(offers, BitShuffle::permutations(laneBits, 0, inner));
  // vpermd permutes 32-bit elements across two segments.
  if (laneBits <= segment + 1) {
    llvm::append_range(offers, BitShuffle::permutations(laneBits, dword, laneBits));
    return offers;
  }

  // With more segments there are too many to list. Of vpermt2d and vpermt2w, these are the ones
  // that bring the next level into place, or that restore the standard order.
  for (unsigned bit = 0; bit < laneBits; ++bit) {
    offers.push_back(BitShuffle::exchange(laneBits, bit, laneBits));
    offers.push_back(interleave(bit, laneBits - 1));
    offers.push_back(interleave(bit, laneBits - 1).inverse());
    for (unsigned other = std::max(bit + 1, segment); bit >= dword && other < laneBits; ++other)
      offers.push_back(BitShuffle::exchange(laneBits, bit, other));
  }
  return offers;
}

} // namespace bfly::x86
