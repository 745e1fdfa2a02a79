// Lists the primes that split a ring well, and prices each by planning its product.

#include "dsl/Parse.h"
#include "front/Elaborate.h"
#include "front/Rules.h"
#include "ir/Modular.h"
#include "report/Report.h"
#include "target/all/Targets.h"
#include "tool/Files.h"
#include "tool/Parameters.h"
#include "tool/Pipeline.h"
#include "tool/Progress.h"
#include "tool/Table.h"
#include "tool/commands/Commands.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

/// What is left of n once every level of radix 2 and 3 has split it.
unsigned leastLeaf(unsigned n) {
  for (unsigned radix : {2, 3})
    while (n % radix == 0)
      n /= radix;
  return n;
}

/// The first primes of a range that split the ring into leaves of at most a given degree.
std::vector<int64_t> findPrimes(Ring ring, Interval range, unsigned maxLeaf, size_t count) {
  // However the ring splits, the number of its blocks divides q - 1.
  int64_t step = 0;
  for (unsigned leaf = leastLeaf(ring.n); leaf <= maxLeaf; leaf += leastLeaf(ring.n))
    if (ring.n % leaf == 0 && (ring.kind != RingKind::Prime || leaf == ring.n))
      step = std::gcd<int64_t>(step, ring.n / leaf);
  std::vector<int64_t> primes;
  if (step == 0)
    return primes;
  for (ring.q = range.lo + modulo(1 - range.lo, step); ring.q <= range.hi && primes.size() < count;
       ring.q += step)
    if (leafDegree(ring, {ring.maxLevels()}) <= maxLeaf && leastFactor(ring.q) == ring.q)
      primes.push_back(ring.q);
  return primes;
}

Expected<std::vector<std::string>>
describePrime(Session &session, const ParameterSet &set,
              const std::shared_ptr<const syntax::File> &prelude) {
  BFLY_TRY(std::string text, writeProgram(set));
  BFLY_TRY(syntax::File file, parse(cantFail(session.sources.add("<new>", text))));
  BFLY_TRY(Program program, elaborate(*prelude, file));
  BFLY_TRY(Basis basis, makeBasis(program.ring, {}, {}));
  Pipeline pipeline(session, cantFail(Settings::choose({})), prelude, std::move(program));
  const Ring &ring = pipeline.program.ring;

  const Progress progress("pricing q = " + llvm::Twine(ring.q));
  PlanOptions planning = pipeline.settings.planOptions(defaultTarget());
  planning.quick = true;
  const Kernel &product = pipeline.program.kernels.back();
  BFLY_TRY(const Strategy strategy, pipeline.choose(product, planning));
  BFLY_TRY(const Plan *plan, pipeline.follow(product, strategy));
  const Counts counts = lower(*plan, {planning.target}).counts();
  const std::vector<MethodUse> methods = methodsOf(plan->phases[0].placed);
  return std::vector<std::string>{
      std::to_string(ring.q),
      std::to_string(basis.levels),
      std::to_string(leafDegree(ring, basis)),
      basis.levels == 0 ? "-" : std::to_string(basis.root),
      formatv("{0:F2}", excessOf(pipeline.program.word.signedRange(), ring.q)),
      std::to_string(counts.multiplies),
      std::to_string(counts.arithmetic()),
      !plan->isDirect() ? "other primes"
      : methods.empty() ? "-"
                        : methods[0].routine->name};
}

/// The word, and the primes to look at: those asked for, or else those that need the word.
Expected<std::pair<WordType, Interval>> chooseRange(const PrimesOptions &options) {
  constexpr int64_t narrow = WordType().modulus();
  BFLY_TRY(auto ends, readRange("--q", options.range, {}));
  const WordType word{options.word.value_or(ends && ends->second > narrow ? 32 : 16)};
  const Integer limit = modulusLimit(word);
  auto [lo, hi] = ends.value_or(ParameterSet::Ends(word.bits == 16 ? 3 : narrow, limit));
  if (lo > hi)
    return errorAt({}, "the range " + *options.range + " is empty");
  if (lo >= limit)
    return errorAt({}, formatv("in {0}-bit words, q is below {1}", word.bits, toString(limit)));
  return std::pair(word, Interval{static_cast<int64_t>(std::max<Integer>(lo, 3)),
                                  static_cast<int64_t>(std::clamp<Integer>(hi, 0, limit - 1))});
}

} // namespace

llvm::Error primesCommand(Session &session, const PrimesOptions &options) {
  ParameterSet set;
  BFLY_TRY(set.kind, findRing(options.ring));
  BFLY_TRY(std::optional<Given> n, readNumber("--n", options.n));
  BFLY_TRY(auto chosen, chooseRange(options));
  const auto [word, range] = chosen;
  set.n = *n;
  set.word = word;
  BFLY_TRY(Ring ring, makeRing(set.kind, {3}, set.n, word));

  // Within one level of the full split, or if no prime gets so far, as near as any does.
  unsigned maxLeaf = std::min(options.maxLeaf.value_or(3 * leastLeaf(ring.n)), ring.n);
  std::vector<int64_t> primes = findPrimes(ring, range, maxLeaf, options.count + 1);
  while (primes.empty() && !options.maxLeaf && maxLeaf < ring.n) {
    maxLeaf = std::min(2 * maxLeaf, ring.n);
    primes = findPrimes(ring, range, maxLeaf, options.count + 1);
  }
  const std::string what = formatv("in {0} with leaves of degree at most {1}, for a {2} ring of "
                                   "degree {3}",
                                   toString(range), maxLeaf, toString(ring.kind), ring.n);
  if (primes.empty())
    return writeFiles({{"-", "There is no prime " + what + ".\n"}}, {});

  BFLY_TRY(auto prelude, parsePrelude(session));
  Table table{{"q", "levels", "leaf", "root", "headroom", "multiplies", "cost", "method"}};
  for (int64_t q : llvm::ArrayRef(primes).take_front(options.count)) {
    set.q = {q};
    BFLY_TRY(table.emplace_back(), describePrime(session, set, prelude));
  }
  std::string text = "Primes " + what + ".\n";
  text += formatv("Headroom is how many q a signed {0}-bit word holds. Cost estimates the {2} "
                  "arithmetic of polymul.\n\n{1}",
                  word.bits, toString(table), defaultTarget().name.upper());
  if (primes.size() > options.count)
    text +=
        formatv("\nThere are more: raise --count, or add --q {0}..{1}\n", primes.back(), range.hi);
  return writeFiles({{"-", text}}, {});
}

} // namespace bfly
