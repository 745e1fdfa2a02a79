// The two views of a shuffle: as a move in the layout's search, and as a mask that a target prices.

#pragma once

#include "target/Instructions.h"

namespace bfly {

/// A shuffle, seen as a permutation of the bits of a word's position.
///
/// With 2^w lanes, bits 0 to w - 1 select the lane, and bit w selects one of two vectors. A shuffle
/// that moves bit w takes two vectors and makes two, with one instruction for each. With 4 lanes,
/// exchanging bits 1 and 2 takes (a b c d) and (e f g h) to (a b e f) and (c d g h).
struct BitShuffle {
  /// Bit p of the new position is bit from[p] of the old one.
  llvm::SmallVector<unsigned, 6> from;
  /// For each vector that it makes. `Target::bitShuffles` fills this in.
  unsigned cost = 0;

  static BitShuffle identity(unsigned laneBits);
  static BitShuffle exchange(unsigned laneBits, unsigned a, unsigned b);
  /// Alternates between two vectors in runs of 2^low words. Bit w enters at `low`, and pushes the
  /// bits above it up, until the one at `high` leaves the lanes.
  static BitShuffle interleave(unsigned laneBits, unsigned low, unsigned high);
  /// Every other order of the bits from `first` to before `last`.
  static std::vector<BitShuffle> permutations(unsigned laneBits, unsigned first, unsigned last);

  bool takesPair() const { return from.back() != from.size() - 1; }
  BitShuffle inverse() const;
  /// The lanes of result `half`, numbered across both operands.
  std::vector<int> mask(unsigned half) const;
};

/// A mask, over the widest elements that it leaves whole. On 16-bit words, <2 3 0 1> is <1 0> on
/// elements of 32 bits.
struct Mask {
  Mask(llvm::ArrayRef<int> words, WordType word);

  int size() const { return static_cast<int>(picks.size()); }
  /// For an element of the result: the operand that it comes from, and its place there.
  int operandOf(int element) const { return picks[element] / size(); }
  int placeOf(int element) const { return picks[element] % size(); }

  /// Whether a test holds for each element of the result.
  template <typename Test> bool all(Test holds) const {
    for (int element = 0; element < size(); ++element)
      if (!holds(element))
        return false;
    return true;
  }
  bool hasOneOperand() const {
    return all([&](int element) { return operandOf(element) == operandOf(0); });
  }

  llvm::SmallVector<int, 32> picks;
  unsigned elementBits;
};

struct ShuffleRow {
  llvm::StringRef mnemonic;
  bool (*canDo)(const Mask &);
  /// Its operand 0 is the vector that the first lane comes from.
  Work work;
};

} // namespace bfly
