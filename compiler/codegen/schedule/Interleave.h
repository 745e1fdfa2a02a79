// The fine order of a body, which decides how long instructions wait.
//
// A core reorders too, but only within a small window, and one butterfly is a chain of dependent
// multiplies. So each is started while the last few are still in flight, as far as there are
// registers for their partial results.

#pragma once

#include "codegen/schedule/Tiles.h"
#include "target/Core.h"

namespace bfly {

/// How boldly instructions overtake each other.
struct Pace {
  /// The cycles to leave between a multiply and its user. The core hides the rest. On one that
  /// picks ports late, they come on top of the true latency.
  unsigned latency = 2;
  /// How many instructions to choose among.
  unsigned lookahead = 16;
  /// How many more values may be live than in the coarse order.
  int spare = 2;

  // These are only for a core that picks ports late.

  /// As `latency`, after an instruction that is not slow.
  unsigned quickLatency = 0;
  /// Whether the multiplies of a cycle come before its other instructions.
  bool multipliesLead = false;
};

/// List schedules the coarse order, at the pace of the layer that is due.
Sequence interleave(const Graph &graph, const Tiler &tiler, const Sequence &coarse,
                    llvm::ArrayRef<Pace> paces, const Core &core);

} // namespace bfly
