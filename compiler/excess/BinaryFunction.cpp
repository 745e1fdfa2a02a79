#include "excess/BinaryFunction.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace bfly {
namespace {

using Residues = std::map<Polynomial::Monomial, int64_t>;

/// The polynomial's coefficients mod q, unless q divides its denominator.
std::optional<Residues> residuesOf(const Polynomial &x, int64_t q) {
  int64_t denominator = powMod(2, x.denominatorBits(), q);
  if (denominator == 0)
    return std::nullopt;
  Residues residues;
  for (const auto &[monomial, numerator] : x.numerators())
    if (numerator % q != 0)
      residues[monomial] = mulMod(static_cast<int64_t>(numerator % q), invMod(denominator, q), q);
  return residues;
}

/// Small and extreme values, and then seeded random ones.
std::vector<int64_t> samplesOf(Interval range, std::mt19937 &random) {
  std::vector<int64_t> samples;
  for (int64_t x : std::initializer_list<int64_t>{1, 0, 2, -1, range.hi, range.lo, range.hi - 1})
    if (range.contains(x))
      samples.push_back(x);
  while (samples.size() < 256)
    samples.push_back(range.lo + static_cast<int64_t>(random() % range.size()));
  return samples;
}

} // namespace

bool BinaryFunction::prove() {
  auto found = runOnSymbols(instance, word, least);
  if (!found || found->empty())
    return false;
  cases = std::move(*found);

  RoutineKind kind = instance.routine->kind;
  Residues needed = {{{0}, 1}, {{1}, kind == RoutineKind::Adder ? 1 : q - 1}};
  if (kind == RoutineKind::Product) {
    congruence = residuesOf(cases[0].result, q).value_or(Residues())[{0, 1}];
    needed = {{{0, 1}, congruence}};
  }
  return llvm::all_of(cases, [&](const AlgebraicCase &c) {
    return residuesOf(c.result, q) == needed && instance.claim.value_or(c.range).contains(c.range);
  });
}

int64_t BinaryFunction::expected(int64_t a, int64_t b) const {
  RoutineKind kind = instance.routine->kind;
  if (kind == RoutineKind::Product)
    return mulMod(a * b, congruence, q);
  return modulo(kind == RoutineKind::Adder ? a + b : a - b, q);
}

/// Judges samples under the reading and the factor that suit most of them.
llvm::Error BinaryFunction::refute() {
  std::mt19937 random(1);
  std::vector<std::pair<int64_t, int64_t>> pairs;
  std::vector<int64_t> lefts = samplesOf(domain(0), random);
  for (int64_t b : samplesOf(domain(1), random))
    for (int64_t a : lefts)
      pairs.emplace_back(a, b);

  const Routine &routine = *instance.routine;
  std::map<std::pair<int64_t, int64_t>, size_t> votes;
  for (int64_t reading : {word.signedRange().lo, int64_t{0}}) {
    least = reading;
    congruence = 1;
    for (auto [a, b] : pairs)
      if (int64_t factor = mulMod((*this)(a, b), invMod(expected(a, b), q), q);
          factor == 1 || (factor != 0 && routine.kind == RoutineKind::Product))
        ++votes[{reading, factor}];
  }
  if (!votes.empty())
    std::tie(least, congruence) = llvm::max_element(votes, llvm::less_second())->first;

  std::string subject = llvm::formatv("{0} '{1}'", toString(routine.kind), routine.name);
  for (auto [a, b] : pairs) {
    int64_t result = (*this)(a, b);
    bool congruent = modulo(result, q) == expected(a, b);
    if (congruent && (!instance.claim || instance.claim->contains(result)))
      continue;
    std::string call = llvm::formatv("for {0} = {1} and {2} = {3} it gives {4}",
                                     routine.inputNames[0], a, routine.inputNames[1], b, result);
    if (congruent)
      return errorAt(routine.loc, llvm::formatv("{0} leaves its range {1}: {2}", subject,
                                                toString(*instance.claim), call));
    return errorAt(routine.loc,
                   llvm::formatv("{0} is wrong: {1}, which is {2} mod {3} and should be {4}",
                                 subject, call, modulo(result, q), q, expected(a, b)));
  }
  return errorAt(routine.loc,
                 subject + " is right on every input tried, but cannot be proved right",
                 "simplify it, or narrow the ranges of its inputs");
}

llvm::Expected<BinaryFunction> BinaryFunction::derive(Instance instance, WordType word, int64_t q) {
  BinaryFunction function(std::move(instance), word, q);
  for (int64_t reading : {int64_t{0}, word.signedRange().lo}) {
    function.least = reading;
    // Modulo 2 either reading is congruent, and a signed input asks for the signed one.
    if ((q != 2 || reading != 0 || function.domain(0).lo >= 0) && function.prove())
      return function;
  }
  return function.refute();
}

Interval BinaryFunction::image(Interval a, Interval b) const {
  Interval result = Interval::none();
  for (const AlgebraicCase &c : cases) {
    llvm::SmallVector<Interval, 8> symbols(c.symbols.begin(), c.symbols.end());
    symbols[0] = a;
    symbols[1] = b;
    if (Interval part = intersect(c.range, c.result.bound(symbols)); !part.empty())
      result = hull(result, part);
  }
  return result;
}

} // namespace bfly
