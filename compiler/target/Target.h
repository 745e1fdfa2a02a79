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
  llvm::StringRef name;
  /// LLVM's name for the least processor that has it, and the features that it adds.
  llvm::StringRef baseCpu;
  llvm::StringRef features;
  unsigned vectorBits = 0;
  /// Most shuffles stay within segments of this many bits, which is also the narrowest vector.
  unsigned segmentBits = 0;
  unsigned registers = 0;

  unsigned lanes(WordType word) const { return vectorBits / word.bits; }
  /// The shuffles that take one instruction a vector, on vectors of 2^laneBits words.
  std::vector<BitShuffle> shuffles(unsigned laneBits, WordType word) const;
};

const Target &avx2();

/// A processor's vector unit. It guides choices, and never decides what is legal.
struct Cpu {
  /// LLVM's name for it.
  llvm::StringRef name;
  /// Instructions for each cycle.
  unsigned arithmeticPorts = 0;
  unsigned multiplyPorts = 0;
  unsigned shufflePorts = 0;
  /// How many instructions the scheduler chooses among.
  unsigned lookahead = 0;

  /// The fewest cycles in which its ports could execute the arithmetic.
  double portFloor(const Counts &counts) const;
};

/// The first is the default.
llvm::ArrayRef<Cpu> cpus();
/// Takes a name of the table, or another that LLVM gives to a core of the same design.
const Cpu *findCpu(llvm::StringRef name);

/// What placement minimises. A multiply has fewer ports to choose from, so it costs a little more.
unsigned operationCost(WordOp op);
unsigned routineCost(const Routine &routine);

} // namespace bfly
