// Processor cores, as far as they decide how long vector code takes.

#pragma once

#include "target/Target.h"

#include <array>

namespace bfly {

/// Instructions that every core treats alike.
enum class Unit : uint8_t {
  /// Sums, differences and blends.
  Simple,
  /// Minima, maxima and comparisons.
  Compare,
  Saturate,
  Shift,
  Multiply,
  /// The low half of a product of 32-bit words.
  WideMultiply,
  /// Within segments.
  Shuffle,
  /// Whole segments.
  Cross,
  /// Elements of 32 or 64 bits, across segments.
  Permute,
  PermuteWords,
};

/// What an operation comes to on a target.
struct Work {
  Unit unit = Unit::Simple;
  unsigned instructions = 1;
  /// The registers that it needs for masks and partial results.
  unsigned scratch = 0;
};

Work workOfOperation(WordOp op, WordType word);
Work workOfShuffle(llvm::ArrayRef<int> mask, WordType word, const Target &target);

struct Core {
  struct Timing {
    /// One bit for each port that can execute it.
    uint8_t ports = 0;
    uint8_t latency = 0;
    uint8_t microOps = 1;
  };
  /// How it executes 512-bit instructions.
  enum Wide {
    /// Port 1 lends its half to port 0.
    Fused,
    /// Each takes its port for two cycles.
    Halved,
    Full,
  };

  /// Instructions renamed in a cycle. One with an operand in memory counts once.
  unsigned width = 0;
  /// How many vector instructions can wait for their operands, and how many can be in flight
  /// before its physical registers run out.
  unsigned scheduler = 0;
  unsigned window = 0;
  /// How many more can queue for the scheduler, while their loads go ahead.
  unsigned queue = 0;
  unsigned loadLatency = 0;
  /// From the operand of a store to the result of a load of the same words.
  unsigned forwardLatency = 0;
  /// How many decoded vector instructions it keeps. They are long, and leave its lines part empty.
  unsigned opCache = 0;
  /// Vector instructions decoded in a cycle, when they come from the first cache and the second.
  double nearRate = 0;
  double farRate = 0;
  Wide wide = Full;
  /// A result takes a cycle longer between these ports and the rest.
  uint8_t cluster = 0;
  /// For each unit.
  std::array<Timing, 10> timings;

  Timing timing(Unit unit, unsigned vectorBits) const;
  /// For how many cycles an instruction takes its port.
  unsigned occupancy(unsigned vectorBits) const {
    return vectorBits > 256 && wide == Halved ? 2 : 1;
  }
};

/// These hold for every core in the table.
constexpr unsigned loadsPerCycle = 2;
constexpr unsigned instructionCacheBytes = 32 << 10;

} // namespace bfly
