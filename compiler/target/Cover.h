// Selects the instructions for one routine. Placement prices a routine by its cover, and code is
// written from the same cover, so the price is that of the code.

#pragma once

#include "ir/Routine.h"
#include "target/Target.h"

namespace bfly {

/// Rows of a target that together compute a routine.
struct Cover {
  /// One instruction. All its numbers are nodes of the routine.
  struct Match {
    const InstructionRow *row = nullptr;
    unsigned result = 0;
    llvm::SmallVector<unsigned, maxOperands> operands = {};
    /// The constant that its shift goes by, if it has one.
    std::optional<unsigned> distance = {};
  };

  /// In the order of the nodes.
  std::vector<Match> matches;
  unsigned cost = 0;
};

/// The cheapest cover. The `given` nodes come from elsewhere, and need no instruction. The error
/// names an operation that the target lacks.
llvm::Expected<Cover> cover(const Routine &routine, const Target &target,
                            llvm::ArrayRef<unsigned> given = {});

} // namespace bfly
