// Writes out a placed network as a target's instructions, each routine by its cover.

#pragma once

#include "target/Code.h"

namespace bfly {

/// Changes for a person who studies the code. Neither leaves code that can be proved.
struct Probes {
  /// The id of a reduction to leave out, which makes the code wrong.
  std::optional<unsigned> omitted = {};
  /// Whether to check every range of the report at run time.
  bool checkBounds = false;
};

/// The instructions are in the network's order, and constants have no addresses yet.
Code selectInstructions(const PlacedKernel &placed, const Target &target,
                        const Probes &probes = {});

} // namespace bfly
