// The tables that the NEON target is put together from.

#pragma once

#include "target/Architecture.h"
#include "target/Platform.h"

namespace bfly::aarch64 {

constexpr unsigned registerBits = 128;

/// The positions in `units`, and in each core's timings.
enum UnitName : UnitId {
  /// Sums, differences, logic, minima and comparisons.
  Simple,
  Shift,
  RoundingShift,
  Multiply,
  /// The products of half the lanes, as double words.
  LongMultiply,
  /// By a fixed pattern.
  Permute,
  /// By a mask in a register.
  Lookup,
};

/// For `Work::memoryOperands`. No instruction that computes reads memory.
constexpr uint8_t inRegisters = 0;

std::vector<Unit> units();
std::vector<InstructionRow> instructions();

/// Instructions on double words, each of which lies across an even lane and the odd one above it.
/// Those that multiply come in twos, for the lower half of their factors' lanes and for the upper.
struct DoubleRows {
  InstructionRow add;
  InstructionRow subtract;
  std::array<InstructionRow, 2> multiply;
  std::array<InstructionRow, 2> multiplyAdd;
  std::array<InstructionRow, 2> multiplySubtract;
};
const DoubleRows &doubleRows(WordType word);

std::vector<ShuffleRow> shuffles();
std::vector<BitShuffle> offerShuffles(unsigned laneBits, WordType word);

std::vector<Cpu> cpus();
const Platform &platform();

} // namespace bfly::aarch64
