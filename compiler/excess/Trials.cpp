#include "excess/Trials.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <numeric>
#include <random>

namespace bfly {
namespace {

constexpr int64_t samplesOfOneWord = 1 << 17;
constexpr int64_t samplesOfTwoWords = 256;
/// Narrow words have no kernel to wait for, and are tried in full up to this many pairs.
constexpr int64_t maxPairs = 1 << 20;
constexpr size_t maxVoters = 1 << 14;

std::vector<int64_t> allOf(Interval range) {
  std::vector<int64_t> all(range.size());
  std::iota(all.begin(), all.end(), range.lo);
  return all;
}

/// Small and extreme values, and then random ones. A wrong quotient shows first beside a multiple
/// of q, so half of them lie there.
std::vector<int64_t> samplesOf(Interval range, size_t count, int64_t q, std::mt19937_64 &random) {
  std::vector<int64_t> samples;
  auto include = [&](std::initializer_list<int64_t> values) {
    llvm::copy_if(values, std::back_inserter(samples),
                  [&](int64_t x) { return range.contains(x); });
  };
  include({1, 0, 2, -1, range.hi, range.lo, range.hi - 1});
  auto includeMultiple = [&](int64_t x) {
    x -= x % q;
    include({x - 1, x, x + 1});
  };
  includeMultiple(range.hi);
  includeMultiple(range.lo);
  for (int64_t power = 4; power <= range.magnitude(); power *= 2)
    include({power - 1, power, -power, -power - 1});
  while (samples.size() < count) {
    const int64_t x = range.lo + static_cast<int64_t>(random() % range.size());
    if (random() % 4 == 0)
      includeMultiple(x);
    else
      samples.push_back(x);
  }
  return samples;
}

class Examiner {
public:
  Examiner(const Instance &instance, int64_t q)
      : instance(instance), routine(*instance.routine), q(q), unary(instance.domains.size() == 1) {}

  llvm::Expected<Trials> run(llvm::ArrayRef<int64_t> suspects) {
    for (const int64_t x : suspects)
      calls.push_back({x, 0, evaluate(instance, x, 0)});
    call();
    vote();
    const Call *wrong = nullptr;
    for (const Call &c : calls) {
      trials.results = hull(trials.results, {resultOf(c), resultOf(c)});
      // The smallest counterexample is the easiest to follow by hand.
      if (modulo(resultOf(c), q) != expected(c) &&
          (!wrong || (unary && std::abs(c.a) <= std::abs(wrong->a))))
        wrong = &c;
    }
    const std::string subject = llvm::formatv("{0} '{1}'", toString(routine.kind), routine.name);
    if (wrong)
      return errorAt(routine.loc,
                     llvm::formatv("{0} is wrong: {1}, which is {2} mod {3} and should be {4}",
                                   subject, describe(*wrong), modulo(resultOf(*wrong), q), q,
                                   expected(*wrong)),
                     unary ? "correct it, or declare the inputs that it is meant for, as in '" +
                                 routine.inputNames[0] + " in LO..HI'"
                           : "");
    for (const Call &c : calls)
      if (instance.claim && !instance.claim->contains(resultOf(c)))
        return errorAt(routine.loc,
                       llvm::formatv("{0} leaves its range {1}: {2}", subject,
                                     toString(*instance.claim), describe(c)),
                       trials.exhaustive ? "its results lie in " + toString(trials.results) : "");
    return trials;
  }

private:
  struct Call {
    int64_t a;
    int64_t b;
    Word result;
  };

  void call() {
    const Interval as = instance.domains[0], bs = unary ? Interval{} : instance.domains[1];
    trials.exhaustive = unary ? as.size() <= samplesOfOneWord
                              : instance.word.bits < 16 && as.size() * bs.size() <= maxPairs;
    std::mt19937_64 random;
    auto inputs = [&](Interval range) {
      if (trials.exhaustive || range.size() == 1)
        return allOf(range);
      return samplesOf(range, unary ? samplesOfOneWord : samplesOfTwoWords, q, random);
    };
    const std::vector<int64_t> lefts = inputs(as);
    for (int64_t b : inputs(bs))
      for (int64_t a : lefts)
        calls.push_back({a, b, evaluate(instance, a, b)});
  }

  /// Settles on the reading, and for a product the factor, under which most results are right.
  void vote() {
    const bool isProduct = routine.kind == RoutineKind::Product;
    const size_t stride = isProduct ? calls.size() / maxVoters | 1 : 1;
    const int64_t asSigned = instance.word.signedRange().lo;
    trials.factor = unary ? requiredFactor(instance) : 1;
    std::map<std::pair<int64_t, int64_t>, size_t> votes;
    for (int64_t reading : {asSigned, int64_t{0}}) {
      trials.least = reading;
      for (size_t i = 0; i < calls.size(); i += stride) {
        const int64_t result = modulo(resultOf(calls[i]), q), wanted = expected(calls[i]);
        if (isProduct && result != 0 && wanted != 0)
          ++votes[{reading, mulMod(result, invMod(wanted, q), q)}];
        else if (!isProduct && result == wanted)
          ++votes[{reading, trials.factor}];
      }
    }
    trials.least = asSigned;
    if (!votes.empty())
      std::tie(trials.least, trials.factor) = llvm::max_element(votes, llvm::less_second())->first;
    // Where q divides 2^bits, both readings are as right as each other.
    if (q % 2 == 0 && instance.claim && !instance.word.isSigned(*instance.claim))
      trials.least = 0;
  }

  int64_t resultOf(const Call &c) const { return instance.word.read(c.result, trials.least); }

  int64_t expected(const Call &c) const {
    if (unary)
      return mulMod(c.a, trials.factor, q);
    if (routine.kind == RoutineKind::Product)
      return mulMod(mulMod(c.a, c.b % q, q), trials.factor, q);
    return modulo(routine.kind == RoutineKind::Adder ? c.a + c.b : c.a - c.b, q);
  }

  std::string describe(const Call &c) const {
    std::string text = llvm::formatv("for {0} = {1}", routine.inputNames[0], c.a);
    if (!unary)
      text += llvm::formatv(" and {0} = {1}", routine.inputNames[1], c.b);
    if (!routine.constantName.empty())
      text += llvm::formatv(" and {0} = {1}", routine.constantName, instance.constant);
    return text + " it gives " + std::to_string(resultOf(c));
  }

  const Instance &instance;
  const Routine &routine;
  int64_t q;
  bool unary;
  std::vector<Call> calls;
  Trials trials;
};

} // namespace

int64_t requiredFactor(const Instance &instance) {
  const Routine &routine = *instance.routine;
  return routine.kind == RoutineKind::Multiplier ? instance.constant : routine.factor;
}

llvm::Expected<Trials> runTrials(const Instance &instance, int64_t q,
                                 llvm::ArrayRef<int64_t> suspects) {
  return Examiner(instance, q).run(suspects);
}

} // namespace bfly
