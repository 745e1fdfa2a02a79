// Derives summaries on demand, and picks the constants that a program's own routines are checked
// on.

#include "arith/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// How many constants a multiplier is checked on at once. That takes a hundredth of a second.
constexpr int64_t constantsChecked = 256;
/// A program of narrow words is there only to be checked, so it gets this many runs.
constexpr int64_t narrowRuns = 1 << 22;

/// 1, 2, 4 and so on, while that multiple of q fits a word.
std::vector<int64_t> freeConstants(const Routine &routine, int64_t q) {
  if (routine.constantName.empty())
    return {0};
  std::vector<int64_t> constants;
  for (int64_t m = 1; m * q < routine.resultType().modulus(); m *= 2)
    constants.push_back(m);
  return constants;
}

/// For a multiplier: the likeliest to be special, and then some that are evenly spread.
std::vector<int64_t> constantsToCheck(const Routine &routine, int64_t q) {
  if (routine.kind == RoutineKind::Reducer)
    return {0};
  if (routine.kind != RoutineKind::Multiplier)
    return freeConstants(routine, q);
  const WordType word = routine.resultType();
  std::vector<int64_t> constants{1};
  auto include = [&](int64_t w) {
    if (!llvm::is_contained(llvm::ArrayRef(constants).take_front(3), w))
      constants.push_back(w);
  };
  include(q / 2);
  include(q - 1);
  const int64_t affordable = word.bits < 16 ? narrowRuns / word.modulus() : constantsChecked;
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
  Derivation all{&routine, std::vector(routine.inputs.size(), Interval::none())};
  all.factor = routine.factor;
  for (const int64_t constant : constantsToCheck(routine, q)) {
    BFLY_TRY(const Summary *derived, summary(id, constant));
    if (!derived)
      continue;
    const std::vector<Interval> &domains = derived->instance().domains;
    for (auto [sofar, domain] : llvm::zip(all.inputs, domains))
      sofar = hull(sofar, domain);
    all.results = hull(all.results, exactly ? derived->results(q) : derived->image(domains));
    all.byEnumeration &= derived->isEnumerated();
    if (routine.kind == RoutineKind::Product)
      all.factor = derived->factor();
    ++all.constants;
  }
  // Its two words are one input to whoever wrote it.
  if (const int64_t radix = routine.resultType().modulus(); routine.kind == RoutineKind::Narrowing)
    all.inputs = {{all.inputs[0].lo * radix, all.inputs[0].hi * radix + (radix - 1)}};
  return all;
}

llvm::Expected<const Summary *> Arithmetic::summary(RoutineId id, int64_t constant) {
  const Routine &routine = program.routines[id];
  if (routine.constantName.empty())
    constant = 0;
  if (auto found = summaries.find({id, constant}); found != summaries.end())
    return found->second.get();

  std::unique_ptr<Summary> kept;
  BFLY_TRY(bool accepted, accepts(routine, constant));
  if (accepted) {
    BFLY_TRY(Instance instance, instantiate(routine, constant));
    auto derived = Summary::derive(std::move(instance), program.ring.q);
    if (derived)
      kept = std::make_unique<Summary>(std::move(*derived));
    else if (routine.fromPrelude && routine.kind == RoutineKind::Multiplier)
      llvm::consumeError(derived.takeError());
    else
      return derived.takeError();
  }
  return (summaries[{id, constant}] = std::move(kept)).get();
}

llvm::Expected<std::vector<const Summary *>> Arithmetic::variants(RoutineId id) {
  std::vector<const Summary *> found;
  for (const int64_t constant : freeConstants(program.routines[id], program.ring.q)) {
    BFLY_TRY(const Summary *variant, summary(id, constant));
    if (variant)
      found.push_back(variant);
  }
  return found;
}

std::vector<RoutineId> Arithmetic::eligible(RoutineKind kind) const {
  std::vector<RoutineId> ids;
  // A reducer that leaves a factor changes the twiddles after it, so only the program places one.
  for (bool fromPrelude : {false, true})
    for (auto [id, routine] : llvm::enumerate(program.routines))
      if (routine.kind == kind && routine.eligible && routine.fromPrelude == fromPrelude &&
          (routine.factor == 1 || kind != RoutineKind::Reducer))
        ids.push_back(id);
  return ids;
}

} // namespace bfly
