// Tries algebra first. Where that fails, real inputs either refute the routine or, if they are all
// its inputs, prove it.

#include "arith/Proof.h"

#include "arith/Sweep.h"
#include "arith/Trials.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Whether q divides every coefficient, which for an even q must then be whole.
bool vanishes(const Polynomial &x, int64_t q) {
  return x.isManageable() && (q % 2 == 1 || x.denominatorBits() == 0) &&
         llvm::all_of(x.terms(), [&](const auto &term) { return term.numerator % q == 0; });
}

/// What a routine of some kind must compute, apart from its factor.
Polynomial meaningOf(const Routine &routine) {
  Polynomial meaning = Polynomial::symbol(0);
  for (unsigned input = 1; input < routine.inputs.size(); ++input)
    meaning = combine(routine.kind, meaning, Polynomial::symbol(input),
                      Polynomial::constant(routine.resultType().modulus()));
  return meaning;
}

/// The coefficient mod q that a polynomial has for the symbols of a monomial.
int64_t coefficientOf(const Polynomial::Monomial &wanted, const Polynomial &x, int64_t q) {
  for (const Polynomial::Monomial &term : x.terms())
    if (term.symbols() == wanted.symbols())
      return mulMod(static_cast<int64_t>(term.numerator % q),
                    invMod(powMod(2, x.denominatorBits(), q), q), q);
  return 0;
}

std::optional<Proof> proveByAlgebra(const Instance &instance, int64_t least, int64_t q) {
  auto cases = runOnSymbols(instance, least, q);
  if (!cases || cases->empty())
    return std::nullopt;
  Proof proof{least, 1, std::move(*cases)};

  const Polynomial meaning = meaningOf(*instance.routine);
  if (!meaning.isManageable())
    return std::nullopt;
  proof.factor = requiredFactor(instance);
  if (instance.routine->kind == RoutineKind::Product) {
    proof.factor = coefficientOf(meaning.terms()[0], proof.cases[0].residue, q);
    if (proof.factor == 0)
      return std::nullopt;
  }
  if (const Polynomial rest = proof.cases[0].result - meaning;
      proof.cases.size() == 1 && rest.isConstant())
    proof.offset = rest.bound({}).lo;

  const Polynomial wanted = meaning * Polynomial::constant(proof.factor);
  for (const AlgebraicCase &c : proof.cases)
    if (!vanishes(c.residue - wanted, q) || !instance.claim.value_or(c.range).contains(c.range))
      return std::nullopt;
  return proof;
}

llvm::Error unprovable(const Routine &routine) {
  return errorAt(routine.loc,
                 toString(routine.kind) + " '" + routine.name +
                     "' is right on every input tried, but cannot be proved right",
                 "simplify it, or narrow the ranges of its inputs");
}

Proof proofByTrial(const Instance &instance, const Trials &trials, Proof::Means means) {
  AlgebraicCase all{{instance.domains.begin(), instance.domains.end()},
                    Polynomial::symbol(instance.domains.size()),
                    trials.results,
                    {}};
  all.symbols.push_back(trials.results);
  return Proof{trials.least, trials.factor, {all}, means};
}

/// Where algebra proves all but the claim, the compiler keeps to its wider bounds, since the
/// verifier has no other way to prove the code.
llvm::Expected<Proof> proveBySweep(const Instance &reducer, Trials trials, int64_t q) {
  Instance unclaimed = reducer;
  unclaimed.claim.reset();
  std::optional<Proof> congruence = proveByAlgebra(unclaimed, trials.least, q);
  const Sweep all = sweep(reducer, trials.least, q, congruence.has_value());
  BFLY_CHECK(
      runTrials(reducer, q, {all.incongruent.value_or(all.lowest), all.highest}).takeError());
  // Those trials could only have passed by reading the results in the other way.
  if (all.incongruent || !reducer.claim.value_or(all.results).contains(all.results))
    return unprovable(*reducer.routine);
  if (congruence)
    return std::move(*congruence);
  trials.results = all.results;
  return proofByTrial(reducer, trials, Proof::BySweep);
}

} // namespace

llvm::Expected<Proof> prove(const Instance &instance, int64_t q) {
  // Where q divides 2^bits either reading is congruent, so the likelier one goes first.
  const WordType word = instance.routine->resultType();
  std::array<int64_t, 2> readings{0, word.signedRange().lo};
  if (instance.claim.value_or(instance.domains[0]).lo < 0)
    std::swap(readings[0], readings[1]);
  // Trying every input is exact, and in narrow words affordable.
  std::optional<Trials> trials;
  if (word.bits < 16) {
    BFLY_TRY(trials, runTrials(instance, q));
  }
  if (!trials || !trials->exhaustive)
    for (int64_t least : readings)
      if (std::optional<Proof> proof = proveByAlgebra(instance, least, q))
        return std::move(*proof);
  if (!trials) {
    BFLY_TRY(trials, runTrials(instance, q));
  }

  if (trials->exhaustive)
    return proofByTrial(instance, *trials, Proof::ByEnumeration);
  if (canSweep(instance, q) && !instance.routine->fromPrelude)
    return proveBySweep(instance, *trials, q);
  return unprovable(*instance.routine);
}

Interval Proof::image(llvm::ArrayRef<Interval> inputs) const {
  Interval result = Interval::none();
  for (const AlgebraicCase &c : cases) {
    llvm::SmallVector<Interval, 8> symbols(c.symbols.begin(), c.symbols.end());
    bool applies = true;
    for (auto [symbol, input] : llvm::zip(symbols, inputs)) {
      symbol = intersect(symbol, input);
      applies &= !symbol.empty();
    }
    if (!applies)
      continue;
    if (Interval part = intersect(c.range, c.result.bound(symbols)); !part.empty())
      result = hull(result, part);
  }
  return result;
}

} // namespace bfly
