#include "excess/UnaryFunction.h"

#include "excess/Sweep.h"
#include "excess/Trials.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

constexpr int64_t surveySize = 4096;

} // namespace

/// Results are read in whichever way makes them congruent. For an even q both do, and then the
/// claim decides, or else the narrower range.
bool UnaryFunction::enumerate(int64_t q) {
  proof.factor = requiredFactor(instance);
  for (int64_t least : {instance.word.signedRange().lo, int64_t{0}}) {
    if (enumeration && q % 2 == 1)
      break;
    std::optional<Enumeration> found = Enumeration::run(instance, least, proof.factor, q);
    if (!found)
      continue;
    const Interval results = found->image(instance, domain());
    if (instance.claim.value_or(results).contains(results) &&
        (!enumeration || results.size() < image(domain()).size())) {
      enumeration = std::move(found);
      proof.least = least;
    }
  }
  return enumeration.has_value();
}

llvm::Expected<UnaryFunction> UnaryFunction::derive(Instance instance, int64_t q) {
  UnaryFunction function(std::move(instance));
  if (function.instance.word.bits != 16 || !function.enumerate(q)) {
    BFLY_TRY(function.proof, prove(function.instance, q));
  }
  return function;
}

Interval UnaryFunction::results(int64_t q) const {
  return canSweep(instance, q) && !isEnumerated() ? sweep(instance, proof.least, q, true).results
                                                  : image(domain());
}

std::vector<std::pair<int64_t, int64_t>> UnaryFunction::survey(Interval inputs, int64_t q) const {
  std::vector<std::pair<int64_t, int64_t>> pairs;
  if (enumeration) {
    pairs.reserve(inputs.size());
    for (Lane result : tabulate(instance, inputs, proof.least))
      pairs.emplace_back(proof.least + result, inputs.lo + pairs.size());
    return pairs;
  }
  // Results reach farthest near the ends, so steps grow towards the middle.
  for (int64_t depth = 0, count = 0; 2 * depth < inputs.size();
       depth += 1 + count++ * inputs.size() / (surveySize * surveySize))
    for (int64_t x : {inputs.lo + depth, inputs.hi - depth})
      pairs.emplace_back((*this)(x), x);
  // A result at the very edge fixes its input mod q, and the outermost such inputs may give it.
  const Interval results = image(inputs);
  const int64_t inverse = invMod(factor(), q);
  for (int64_t depth = 0; depth < surveySize / 4; ++depth)
    for (int64_t result : {results.lo + depth, results.hi - depth})
      for (int64_t x : {inputs.lo + modulo(result * inverse - inputs.lo, q),
                        inputs.hi - modulo(inputs.hi - result * inverse, q)})
        if (inputs.contains(x) && (*this)(x) == result)
          pairs.emplace_back(result, x);
  return pairs;
}

} // namespace bfly
