// Instruction sets and processors, as tables.

#pragma once

#include "ir/Placement.h"

namespace bfly {

/// A shuffle, seen as a permutation of the bits of a word's position.
///
/// With 2^w lanes, bits 0 to w-1 select the lane, and bit w selects one of two vectors. A shuffle
/// that moves bit w takes two vectors and makes two, with one instruction for each.
struct BitShuffle {
  /// Bit p of the new position is bit from[p] of the old one.
  llvm::SmallVector<unsigned, 6> from;
  /// For each vector, in the units of `operationCost`.
  unsigned cost = 0;

  bool takesPair() const { return from.back() != from.size() - 1; }
  BitShuffle inverse() const;
  /// The lanes of result `half`, numbered across both operands.
  std::vector<int> mask(unsigned half) const;
};

struct Target {
  /// What one instruction can do to the words of a vector. Each includes those before it.
  enum Permutes {
    /// Interleave two vectors, and permute 32-bit elements within segments.
    Elements,
    /// Permute words within segments, and 32-bit elements across them.
    Words,
    /// Pick any words of two vectors.
    Pairs,
  };

  llvm::StringRef name;
  /// LLVM's name for the least processor that has it, and the features that it adds.
  llvm::StringRef baseCpu;
  llvm::StringRef features;
  unsigned vectorBits = 0;
  /// Most shuffles stay within segments of this many bits, which is also the narrowest vector.
  unsigned segmentBits = 0;
  unsigned registers = 0;
  Permutes permutes = Elements;
  /// Whether its IR names x86's instructions. If not, LLVM chooses them and their registers.
  bool native = false;

  unsigned lanes(WordType word) const { return vectorBits / word.bits; }
  /// The cheapest shuffles on vectors of 2^laneBits words. Together they reach every order.
  std::vector<BitShuffle> shuffles(unsigned laneBits, WordType word) const;
};

const Target &avx2();
const Target &avx512();
const Target &portable();

/// The targets that a name stands for, the fastest first: one, or all of them for "dispatch".
llvm::ArrayRef<const Target *> findTargets(llvm::StringRef name);
std::vector<llvm::StringRef> targetNames();

struct Core;

/// What to tune for. It guides choices, and never decides what is legal.
struct Cpu {
  /// LLVM's name for it.
  llvm::StringRef name;
  /// Code is judged by its time on all of these.
  llvm::SmallVector<const Core *, 2> cores;

  /// The fewest cycles in which the ports of its first core could execute the arithmetic.
  double portFloor(const Counts &counts, const Target &target = avx2()) const;
};

/// The first is the default.
llvm::ArrayRef<Cpu> cpus();
/// Takes a name of the table, or another that LLVM gives to a core of the same design.
const Cpu *findCpu(llvm::StringRef name);

/// What placement minimises. A multiply has fewer ports to choose from, so it costs a little more.
unsigned operationCost(WordOp op, WordType word = {});
unsigned routineCost(const Routine &routine, WordType word = {});

} // namespace bfly
