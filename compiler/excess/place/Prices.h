// What each routine costs on a target, which is the cost of the instructions that cover it.

#pragma once

#include "arith/Arithmetic.h"
#include "ir/Companions.h"
#include "target/Target.h"

namespace bfly {

class Prices {
public:
  Prices(const Arithmetic &arithmetic, const Target &target);

  /// Fails, at the operation, if the target has no instructions for the routine.
  llvm::Error requireCover(RoutineId id) const;

  /// The routines of a kind that the program allows and the target can cover, its own first.
  std::vector<RoutineId> eligible(RoutineKind kind) const;

  /// One use of a routine, or of a plain sum if there is none.
  int64_t of(std::optional<RoutineId> id) const { return id ? *costs[*id] : sum; }
  /// The same, where some of its inputs have their companions at hand.
  int64_t of(std::optional<RoutineId> id, CompanionSet companions) const;
  /// What a node costs with that routine, in one call of the kernel.
  int64_t of(const Network &network, NodeId node, std::optional<RoutineId> id) const {
    return of(id, companionsAt(network, node)) * network.runs(node);
  }

private:
  const Arithmetic &arithmetic;
  const Target &target;
  int64_t sum;
  /// For each routine that can be covered.
  std::vector<std::optional<int64_t>> costs;
  mutable std::map<std::pair<RoutineId, CompanionSet>, int64_t> withCompanions;
};

} // namespace bfly
