// The tables that the x86 targets are put together from.

#pragma once

#include "target/Core.h"
#include "target/Platform.h"

namespace bfly::x86 {

/// Each includes those before it.
enum Level { Sse2, Avx2, Avx512 };

/// Most shuffles stay within segments of this many bits, which is also the narrowest register.
constexpr unsigned segmentBits = 128;

/// The positions in `units`, and in each core's timings.
enum UnitName : UnitId {
  /// Sums, differences, logic and blends.
  Simple,
  /// Minima, maxima and comparisons.
  Compare,
  Saturate,
  Shift,
  Multiply,
  /// The low half of a product of 32-bit words.
  WideMultiply,
  /// Within segments, by a fixed pattern.
  Shuffle,
  /// Within segments, by a mask in a register.
  MaskShuffle,
  /// Whole segments.
  Cross,
  /// Elements of 32 or 64 bits, across segments.
  Permute,
  /// Elements of 16 bits, across segments.
  PermuteWords,
};

/// For `Work::memoryOperands`. Only the second operand can be in memory, but LLVM swaps the two
/// where their order makes no difference.
constexpr uint8_t neitherOperand = 0, secondOperand = 2, eitherOperand = 3;

std::vector<Unit> units();
std::vector<InstructionRow> instructions(Level level);
PackingRows packingRows();

/// Instructions on double words, each of which lies across an even lane and the odd one above it.
struct DoubleRows {
  InstructionRow add;
  InstructionRow subtract;
  /// Move the low word up and the high word down, and leave 0 behind.
  InstructionRow shiftUp;
  InstructionRow shiftDown;
};
const DoubleRows &doubleRows(WordType word);
/// The whole products of the even lanes of 32-bit words.
const InstructionRow &evenProducts(bool isSigned);
/// The sum of the products of each two neighbouring 16-bit words.
const InstructionRow &pairProducts();

std::vector<ShuffleRow> shuffles(Level level);
std::vector<BitShuffle> offerShuffles(unsigned laneBits, WordType word);

std::vector<Cpu> cpus();
const Platform &platform();

} // namespace bfly::x86
