// Models of processors, as far as they decide how long vector code takes.

#pragma once

#include "ir/Counts.h"
#include "target/Target.h"

namespace bfly {

/// One design of an out-of-order core.
struct Core {
  /// The most ports that vector instructions may have.
  static constexpr unsigned maxPorts = 4;

  /// How the core runs the instructions of one unit.
  struct Timing {
    /// One bit for each port that can execute them.
    uint8_t ports = 0;
    uint8_t latency = 0;
    uint8_t microOps = 1;
    /// Whether it takes its port for two cycles, whatever the pipes' own occupancy.
    bool isHalfRate = false;
    /// How many cycles late the operand that it overwrites may come, as a running sum does.
    uint8_t slack = 0;
  };

  /// How it runs vectors of up to some width.
  struct Pipes {
    unsigned vectorBits = 0;
    /// For how many cycles an instruction takes its port.
    unsigned occupancy = 1;
    /// For each of the target's units.
    std::vector<Timing> timings;
  };

  /// How instructions reach it.
  struct Decoder {
    /// How many decoded vector instructions it keeps.
    unsigned decodedCapacity = 0;
    /// How many fit its first cache of undecoded ones.
    unsigned cacheCapacity = 0;
    /// How many it decodes in a cycle, when they come from that cache and from the next.
    double nearRate = 0;
    double farRate = 0;
  };

  /// Instructions renamed in a cycle. One with an operand in memory counts once.
  unsigned width = 0;
  /// How many vector instructions can wait for their operands, and how many can be in flight
  /// before its physical registers run out.
  unsigned scheduler = 0;
  unsigned window = 0;
  /// How many more can queue for the scheduler, while their loads go ahead.
  unsigned queue = 0;
  unsigned loadsPerCycle = 0;
  unsigned loadLatency = 0;
  /// From the operand of a store to the result of a load of the same words.
  unsigned forwardLatency = 0;
  /// A result takes a cycle longer between these ports and the rest.
  uint8_t cluster = 0;
  Decoder decoder;
  /// By rising width.
  std::vector<Pipes> pipes;

  /// Whether an instruction takes any port that is free once it is ready. Otherwise it is bound to
  /// one as it is renamed.
  bool picksPortLate = false;
  /// Of a product of 64-bit integers, by which `bench` finds the clock rate.
  unsigned scalarMultiplyLatency = 3;

  const Pipes &pipesFor(unsigned vectorBits) const;
};

/// What to tune for. It guides choices, and never decides what is legal.
struct Cpu {
  /// LLVM's name for it.
  llvm::StringRef name;
  /// A layout is judged by its mean time on these. A schedule, of which hundreds are tried, is
  /// judged on the first two.
  std::vector<const Core *> cores;
  /// Other names for processors of the same design.
  std::vector<llvm::StringRef> aliases = {};
  /// For vectors of so many bits and more, other cores take their place.
  unsigned wideBits = UINT_MAX;
  std::vector<const Core *> wideCores = {};

  /// The fewest cycles in which the ports of its first core could execute the arithmetic.
  double portFloor(const Counts &counts, const Target &target) const;
};

} // namespace bfly
