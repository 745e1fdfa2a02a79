// Chooses between enumeration and a proof, and lists a routine's results for the search for
// witnesses.

#include "arith/Summary.h"

#include "arith/Sweep.h"
#include "arith/Trials.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// About how many inputs stand for the rest, where there are too many to run.
constexpr int64_t surveySize = 4096;

} // namespace

/// Results are read in whichever way makes them congruent. For an even q both do, and then the
/// claim decides, or else the narrower range.
bool Summary::enumerate(int64_t q) {
  proof.factor = requiredFactor(code);
  for (int64_t least : {code.routine->resultType().signedRange().lo, int64_t{0}}) {
    if (enumeration && q % 2 == 1)
      break;
    std::optional<Enumeration> found = Enumeration::run(code, least, proof.factor, q);
    if (!found)
      continue;
    const Interval results = found->image(code, domain());
    if (code.claim.value_or(results).contains(results) &&
        (!enumeration || results.size() < image(domain()).size())) {
      enumeration = std::move(found);
      proof.least = least;
    }
  }
  return enumeration.has_value();
}

llvm::Expected<Summary> Summary::derive(Instance instance, int64_t q) {
  Summary summary(std::move(instance));
  if (!summary.code.routine->isUnaryIn(16) || !summary.enumerate(q)) {
    BFLY_TRY(summary.proof, prove(summary.code, q));
  }
  return summary;
}

Interval Summary::results(int64_t q) const {
  return canSweep(code, q) && !isEnumerated() ? sweep(code, proof.least, q, true).results
                                              : image(code.domains);
}

std::vector<std::pair<int64_t, int64_t>> Summary::survey(Interval inputs, int64_t q) const {
  std::vector<std::pair<int64_t, int64_t>> pairs;
  if (enumeration) {
    pairs.reserve(inputs.size());
    for (Lane result : tabulate(code, inputs, proof.least))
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
