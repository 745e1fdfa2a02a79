// Keeps what is known of each integer expression, and extends it by one prime at a time.

#include "verify/judge/Lift.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// Whether the words are coefficients, in some order.
bool holdsCoefficients(const Argument &argument) {
  return argument.basis.radices.empty() && !argument.cacheOf && !argument.compressed;
}

std::string shown(const Integer &value) {
  return value > INT64_MAX ? "2^63 or more" : std::to_string(int64_t(value));
}

} // namespace

unsigned Lifter::intern(Node node, const Integer &magnitude) {
  const auto [entry, isNew] = numbers.try_emplace(std::move(node), nodes.size());
  if (isNew) {
    nodes.push_back(&entry->first);
    magnitudes.push_back(magnitude);
  }
  return entry->second;
}

unsigned Lifter::wordsOf(const Argument &argument, Contents contents, unsigned index) {
  return intern({.kind = Formula::Input,
                 .contents = contents.number,
                 .element = index,
                 .order = argument.order},
                Integer(std::max(-contents.range.lo, contents.range.hi)));
}

unsigned Lifter::combine(Formula::Kind kind, unsigned x, unsigned y, int64_t factor) {
  const Integer magnitude = kind == Formula::Product    ? weight * magnitudes[x] * magnitudes[y]
                            : kind == Formula::Multiple ? abs(Integer(factor)) * magnitudes[x]
                                                        : magnitudes[x] + magnitudes[y];
  // No modulus reaches this, since P fits 63 bits and p fits 30. It keeps the numbers short.
  const Integer unbounded = Integer(int64_t{1} << 50) * (int64_t{1} << 50);
  return intern({kind, x, y, factor}, std::min(magnitude, unbounded));
}

Expected<int64_t> Lifter::lift(const Contract &phase, ArrayRef<Contents> inputs, Contents output) {
  const Argument &digits = phase.outputs.front();
  if (any_of(phase.function, [](const Formula &node) { return node.kind == Formula::Monomial; }))
    return createStringError("has a constant in its function");
  if (phase.outputs.size() != 1 || !holdsCoefficients(digits) ||
      any_of(phase.inputs,
             [](const Argument &input) { return !holdsCoefficients(input) || input.scale != 1; }))
    return createStringError("works on something other than plain coefficients");

  std::vector<unsigned> function;
  function.reserve(phase.function.size());
  for (const Formula &formula : phase.function)
    function.push_back(
        formula.kind == Formula::Input
            ? wordsOf(phase.inputs[formula.input], inputs[formula.input], formula.element)
            : combine(formula.kind, function[formula.x], function[formula.y], formula.factor));

  auto modulusOf = [&](unsigned result) {
    const auto known = moduli.find(function[result]);
    return known == moduli.end() ? Integer(1) : known->second;
  };
  const Integer earlier = modulusOf(phase.results.front());
  const Integer p(phase.field.q);
  if (earlier > INT64_MAX || mod(earlier * digits.scale, p) != 1 ||
      any_of(phase.results, [&](unsigned result) { return modulusOf(result) != earlier; }))
    return createStringError("does not divide what the earlier phases leave by their moduli");

  Integer most;
  for (const auto &[index, result] : enumerate(phase.results)) {
    unsigned whole = function[result];
    unsigned sum = wordsOf(digits, output, index);
    if (earlier != 1) {
      const Node &difference = *nodes[whole];
      whole = difference.x;
      sum = combine(Formula::Sum, difference.y,
                    combine(Formula::Multiple, sum, sum, int64_t(earlier)));
    }
    const unsigned rest = combine(Formula::Difference, whole, sum);
    moduli[rest] = earlier * p;
    most = std::max(most, magnitudes[rest]);
  }
  if (most >= earlier * p)
    return createStringError(
        formatv("brings the product of the moduli to {0}, and the integers need more than {1}",
                shown(earlier * p), shown(most)));
  return int64_t(earlier);
}

} // namespace bfly::verify
