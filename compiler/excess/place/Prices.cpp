// Covers each routine once, and keeps its cost.

#include "excess/place/Prices.h"

#include "target/Cover.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

Prices::Prices(const Arithmetic &arithmetic, const Target &target)
    : arithmetic(arithmetic), target(target),
      sum(target.costOf(target.rowFor(WordOp::Add, arithmetic.program.word)->work)) {
  for (const Routine &routine : arithmetic.program.routines) {
    const std::optional<Cover> found = llvm::expectedToOptional(cover(routine, target));
    costs.push_back(found ? std::optional<int64_t>(found->cost) : std::nullopt);
  }
}

llvm::Error Prices::requireCover(RoutineId id) const {
  return costs[id] ? llvm::Error::success()
                   : cover(arithmetic.program.routines[id], target).takeError();
}

std::vector<RoutineId> Prices::eligible(RoutineKind kind) const {
  std::vector<RoutineId> ids = arithmetic.eligible(kind);
  llvm::erase_if(ids, [&](RoutineId id) { return !costs[id]; });
  return ids;
}

int64_t Prices::of(std::optional<RoutineId> id, CompanionSet companions) const {
  if (!id || companions == 0)
    return of(id);
  auto [entry, isNew] = withCompanions.try_emplace({*id, companions});
  if (isNew) {
    const Program &program = arithmetic.program;
    const Routine &routine = program.routines[*id];
    entry->second =
        llvm::cantFail(cover(routine, target, companionNodes(program, routine, companions))).cost;
  }
  return entry->second;
}

} // namespace bfly
