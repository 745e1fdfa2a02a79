// Splits a reducer's domain into stretches, and runs those that its bounds leave in doubt.

#include "arith/Sweep.h"

#include "arith/Algebra.h"
#include "arith/RowEvaluator.h"
#include "ir/Modular.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

using Evaluator = BasicRowEvaluator<uint32_t>;

/// Running this many inputs takes some ten times as long as bounding them.
constexpr int64_t shortestStretch = 1 << 20;

/// Whether an odd q divides a number: times the inverse of q mod 2^64, just its multiples land at
/// the bottom of the range.
struct Divisor {
  uint64_t inverse;
  uint64_t greatestQuotient;

  explicit Divisor(uint64_t q)
      : inverse(llvm::APInt(64, q).multiplicativeInverse().getZExtValue()),
        greatestQuotient(UINT64_MAX / q) {}
  bool divides(uint64_t x) const { return x * inverse <= greatestQuotient; }
};

/// The number of words before the first that, with its term of a progression, is no multiple.
BFLY_VECTORISED size_t countMultiples(const uint32_t *words, size_t count, uint64_t term,
                                      uint64_t step, Divisor divisor) {
  size_t multiples = 0;
  for (size_t i = 0; i < count; ++i)
    multiples += divisor.divides(words[i] + term + i * step);
  if (multiples == count)
    return count;
  for (multiples = 0; divisor.divides(words[multiples] + term + multiples * step);)
    ++multiples;
  return multiples;
}

class Sweeper {
public:
  Sweeper(const Instance &reducer, int64_t least, int64_t q, bool isCongruent)
      : reducer(reducer), evaluator(reducer), least(least), q(q), isCongruent(isCongruent) {}

  Sweep run() {
    const Interval all = reducer.domains[0];
    // The extremes tend to lie near the ends, and once found they rule out most of the rest.
    const int64_t edge = std::min(all.size(), 8 * shortestStretch);
    runAll({all.lo, all.lo + edge - 1});
    runAll({all.hi - edge + 1, all.hi});
    visit(all);
    return found;
  }

private:
  void visit(Interval inputs) {
    if (isCongruent && isNothingNew(inputs))
      return;
    if (inputs.size() <= shortestStretch)
      return runAll(inputs);
    const int64_t middle = inputs.lo + inputs.size() / 2;
    visit({inputs.lo, middle - 1});
    visit({middle, inputs.hi});
  }

  bool isNothingNew(Interval inputs) const {
    Instance part = reducer;
    part.domains[0] = inputs;
    const auto cases = runOnSymbols(part, least, q);
    return cases && llvm::all_of(*cases, [&](const AlgebraicCase &c) {
             return found.results.contains(c.range);
           });
  }

  void runAll(Interval inputs) {
    const Divisor divisor(q);
    const int64_t step = modulo(-reducer.routine->factor, q);
    for (int64_t x = inputs.lo; x <= inputs.hi && !found.incongruent; x += Evaluator::width) {
      const size_t count = std::min<int64_t>(Evaluator::width, inputs.hi - x + 1);
      const uint32_t *words = evaluator.run(x, 1, least);
      note(x, {words, count});
      if (isCongruent)
        continue;
      const size_t right =
          countMultiples(words, count, modulo(least + x % q * step, q), step, divisor);
      if (right < count)
        found.incongruent = x + right;
    }
  }

  void note(int64_t first, llvm::ArrayRef<uint32_t> words) {
    const Interval row = extremesOf(words.data(), words.size());
    auto inputOf = [&](int64_t word) { return first + (llvm::find(words, word) - words.begin()); };
    if (found.results.empty() || least + row.lo < found.results.lo)
      found.lowest = inputOf(row.lo);
    if (found.results.empty() || least + row.hi > found.results.hi)
      found.highest = inputOf(row.hi);
    found.results = hull(found.results, {least + row.lo, least + row.hi});
  }

  const Instance &reducer;
  Evaluator evaluator;
  int64_t least;
  int64_t q;
  bool isCongruent;
  Sweep found;
};

} // namespace

Sweep sweep(const Instance &reducer, int64_t least, int64_t q, bool isCongruent) {
  return Sweeper(reducer, least, q, isCongruent).run();
}

} // namespace bfly
