#include "excess/Arithmetic.h"

#include "target/Target.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// A multiplier gets as many as take a hundredth of a second, evenly spread. A program of narrow
/// words is there only to be checked, and gets more.
std::vector<int64_t> constantsToCheck(const Routine &routine, WordType word, int64_t q) {
  if (routine.kind == RoutineKind::Reducer)
    return {0};
  std::vector<int64_t> constants{1};
  auto include = [&](int64_t w) {
    if (!llvm::is_contained(llvm::ArrayRef(constants).take_front(3), w))
      constants.push_back(w);
  };
  include(q / 2);
  include(q - 1);
  const int64_t affordable = word.bits < 16 ? (int64_t{1} << 22) / word.modulus() : 256;
  for (int64_t w = 0; w < q; w += q / affordable + 1)
    include(w);
  return constants;
}

} // namespace

llvm::Error Arithmetic::checkDefinitions() {
  for (auto [id, routine] : llvm::enumerate(program.routines))
    if (!routine.fromPrelude)
      BFLY_CHECK(derive(id, false).takeError());
  return llvm::Error::success();
}

llvm::Expected<Derivation> Arithmetic::derive(RoutineId id, bool exactly) {
  const Routine &routine = program.routines[id];
  const int64_t q = program.ring.q;
  Derivation all{.routine = &routine, .factor = routine.factor};
  auto include = [&](Interval first, Interval second, Interval results, bool isEnumerated) {
    all.inputs = {hull(all.inputs[0], first), hull(all.inputs[1], second)};
    all.results = hull(all.results, results);
    all.byEnumeration &= isEnumerated;
    ++all.constants;
  };
  if (routine.inputNames.size() == 2) {
    BFLY_TRY(llvm::ArrayRef<BinaryFunction> functions, binaries(id));
    for (const BinaryFunction &function : functions) {
      const Interval a = function.domain(0), b = function.domain(1);
      include(a, b, function.image(a, b), function.isEnumerated());
      all.factor = function.factor();
    }
    return all;
  }
  for (int64_t constant : constantsToCheck(routine, program.word, q)) {
    BFLY_TRY(const UnaryFunction *function, unary(id, constant));
    if (function)
      include(function->domain(), Interval::none(),
              exactly ? function->results(q) : function->image(function->domain()),
              function->isEnumerated());
  }
  return all;
}

llvm::Expected<const UnaryFunction *> Arithmetic::unary(RoutineId id, int64_t constant) {
  const Routine &routine = program.routines[id];
  if (routine.constantName.empty())
    constant = 0;
  if (auto found = unaries.find({id, constant}); found != unaries.end())
    return found->second.get();
  std::unique_ptr<UnaryFunction> function;
  BFLY_TRY(bool accepted, accepts(routine, constant));
  if (accepted) {
    BFLY_TRY(Instance instance, instantiate(routine, constant, program.word));
    auto derived = UnaryFunction::derive(std::move(instance), program.ring.q);
    if (derived)
      function = std::make_unique<UnaryFunction>(std::move(*derived));
    else if (routine.fromPrelude && routine.kind == RoutineKind::Multiplier)
      llvm::consumeError(derived.takeError());
    else
      return derived.takeError();
  }
  return (unaries[{id, constant}] = std::move(function)).get();
}

llvm::Expected<llvm::ArrayRef<BinaryFunction>> Arithmetic::binaries(RoutineId id) {
  if (auto found = forms.find(id); found != forms.end())
    return found->second;
  const Routine &routine = program.routines[id];
  std::vector<int64_t> constants;
  if (routine.constantName.empty())
    constants.push_back(0);
  else
    for (int64_t m = 1; m * program.ring.q < program.word.modulus(); m *= 2)
      constants.push_back(m);

  std::vector<BinaryFunction> functions;
  for (int64_t constant : constants) {
    BFLY_TRY(bool accepted, accepts(routine, constant));
    if (!accepted)
      continue;
    BFLY_TRY(Instance instance, instantiate(routine, constant, program.word));
    BFLY_TRY(BinaryFunction function, BinaryFunction::derive(std::move(instance), program.ring.q));
    functions.push_back(std::move(function));
  }
  return forms[id] = std::move(functions);
}

llvm::Expected<const BinaryFunction *> Arithmetic::binary(RoutineId id) {
  BFLY_TRY(llvm::ArrayRef<BinaryFunction> functions, binaries(id));
  return &functions.front();
}

std::vector<RoutineId> Arithmetic::eligible(RoutineKind kind) const {
  std::vector<RoutineId> ids;
  // A reducer that leaves a factor changes the twiddles after it, so only the program places one.
  for (bool fromPrelude : {false, true})
    for (auto [id, routine] : llvm::enumerate(program.routines))
      if (routine.kind == kind && routine.eligible && routine.fromPrelude == fromPrelude &&
          routine.factor == 1)
        ids.push_back(id);
  return ids;
}

int64_t Arithmetic::cost(std::optional<RoutineId> id) const {
  return id ? routineCost(program.routines[*id], program.word)
            : operationCost(WordOp::Add, program.word);
}

} // namespace bfly
