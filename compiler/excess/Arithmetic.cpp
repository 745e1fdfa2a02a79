#include "excess/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

llvm::Error Arithmetic::checkDefinitions() {
  const int64_t q = program.ring.q;
  for (auto [id, routine] : llvm::enumerate(program.routines)) {
    if (routine.fromPrelude)
      continue;
    if (routine.inputNames.size() == 2)
      BFLY_CHECK(binary(id).takeError());
    else if (routine.kind == RoutineKind::Reducer)
      BFLY_CHECK(unary(id, 0).takeError());
    else
      for (int64_t w : {int64_t{1}, q / 2, q - 1})
        BFLY_CHECK(unary(id, w).takeError());
  }
  return llvm::Error::success();
}

llvm::Expected<const UnaryFunction *> Arithmetic::unary(RoutineId id, int64_t constant) {
  const Routine &routine = program.routines[id];
  if (routine.constantName.empty())
    constant = 0;
  auto found = unaries.find({id, constant});
  if (found == unaries.end()) {
    std::optional<UnaryFunction> function;
    BFLY_TRY(bool accepted, accepts(routine, constant));
    if (accepted) {
      BFLY_TRY(Instance instance, instantiate(routine, constant, program.word));
      int64_t factor = routine.kind == RoutineKind::Multiplier ? constant : 1;
      BFLY_TRY(function, UnaryFunction::derive(std::move(instance), factor, program.ring.q));
    }
    found = unaries.try_emplace({id, constant}, std::move(function)).first;
  }
  return found->second ? &*found->second : nullptr;
}

llvm::Expected<const BinaryFunction *> Arithmetic::binary(RoutineId id) {
  auto found = binaries.find(id);
  if (found == binaries.end()) {
    BFLY_TRY(Instance instance, instantiate(program.routines[id], 0, program.word));
    BFLY_TRY(BinaryFunction function,
             BinaryFunction::derive(std::move(instance), program.word, program.ring.q));
    found = binaries.try_emplace(id, std::move(function)).first;
  }
  return &found->second;
}

std::vector<RoutineId> Arithmetic::eligible(RoutineKind kind) const {
  std::vector<RoutineId> ids;
  for (bool fromPrelude : {false, true})
    for (auto [id, routine] : llvm::enumerate(program.routines))
      if (routine.kind == kind && routine.eligible && routine.fromPrelude == fromPrelude)
        ids.push_back(id);
  return ids;
}

} // namespace bfly
