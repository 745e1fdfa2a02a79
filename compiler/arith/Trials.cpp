// Picks the inputs that are likeliest to fail, and words the error for one that does.

#include "arith/Trials.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <map>
#include <numeric>
#include <random>

namespace bfly {
namespace {

/// Enough to try a 16-bit word in full.
constexpr int64_t samplesOfOneWord = 1 << 17;
/// A routine of several words gets all combinations of some samples of each, about so many in all.
constexpr int64_t combinations = 1 << 16;
/// Narrow words have no kernel to wait for, and are tried in full up to this many combinations.
constexpr int64_t narrowCombinations = 1 << 20;
/// A product's factor is guessed from at most this many results, since each takes an inverse.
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
      : instance(instance), routine(*instance.routine), word(routine.resultType()), q(q),
        unary(instance.domains.size() == 1) {}

  llvm::Expected<Trials> run(llvm::ArrayRef<int64_t> suspects) {
    for (const int64_t x : suspects)
      call(x);
    callAll();
    vote();
    const Call *wrong = nullptr;
    for (const Call &c : calls) {
      trials.results = hull(trials.results, {resultOf(c), resultOf(c)});
      // The smallest counterexample is the easiest to follow by hand.
      if (modulo(resultOf(c), q) != expected(c) &&
          (!wrong || (unary && std::abs(c.inputs[0]) <= std::abs(wrong->inputs[0]))))
        wrong = &c;
    }
    const std::string subject = llvm::formatv("{0} '{1}'", toString(routine.kind), routine.name);
    if (wrong)
      return errorAt(routine.loc,
                     llvm::formatv("{0} is wrong: {1}, which is {2} mod {3} and should be {4}",
                                   subject, describe(*wrong), modulo(resultOf(*wrong), q), q,
                                   expected(*wrong)),
                     unary || routine.kind == RoutineKind::Narrowing
                         ? "correct it, or declare the inputs that it is meant for, as in '" +
                               routine.inputs[0].name + " in LO..HI'"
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
    llvm::SmallVector<int64_t, 2> inputs;
    Word result;
  };

  void call(llvm::ArrayRef<int64_t> inputs) {
    calls.push_back({llvm::SmallVector<int64_t, 2>(inputs), evaluate(instance, inputs)});
  }

  void callAll() {
    const llvm::ArrayRef<Interval> domains = instance.domains;
    int64_t all = 1;
    for (const Interval domain : domains)
      all = std::min(all * domain.size(), narrowCombinations + 1);
    trials.exhaustive =
        unary ? all <= samplesOfOneWord : word.bits < 16 && all <= narrowCombinations;
    const size_t each =
        unary ? samplesOfOneWord : size_t{1} << (llvm::Log2_64(combinations) / domains.size());

    std::mt19937_64 random;
    std::vector<std::vector<int64_t>> values;
    size_t count = 1;
    for (const Interval domain : domains) {
      values.push_back(trials.exhaustive || domain.size() == 1
                           ? allOf(domain)
                           : samplesOf(domain, each, q, random));
      count *= values.back().size();
    }
    // The first input changes fastest.
    for (size_t number = 0; number < count; ++number) {
      llvm::SmallVector<int64_t, 3> inputs;
      for (size_t rest = number; const std::vector<int64_t> &own : values) {
        inputs.push_back(own[rest % own.size()]);
        rest /= own.size();
      }
      call(inputs);
    }
  }

  /// Settles on the reading, and for a product the factor, under which most results are right.
  void vote() {
    const bool isProduct = routine.kind == RoutineKind::Product;
    const size_t stride = isProduct ? calls.size() / maxVoters | 1 : 1;
    const int64_t asSigned = word.signedRange().lo;
    trials.factor = requiredFactor(instance);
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
    if (q % 2 == 0 && instance.claim && !word.isSigned(*instance.claim))
      trials.least = 0;
  }

  int64_t resultOf(const Call &c) const { return word.read(c.result, trials.least); }

  int64_t expected(const Call &c) const {
    int64_t value = c.inputs[0] % q;
    for (const int64_t input : llvm::drop_begin(c.inputs))
      value = combine(routine.kind, value, input % q, word.modulus() % q) % q;
    return mulMod(value, trials.factor, q);
  }

  std::string describe(const Call &c) const {
    if (routine.kind == RoutineKind::Narrowing)
      return llvm::formatv("for {0} = {1} it gives {2}", routine.inputs[0].name,
                           c.inputs[0] * word.modulus() + c.inputs[1], resultOf(c));
    std::string text;
    for (auto [input, value] : llvm::zip(routine.inputs, c.inputs))
      text += llvm::formatv("{0} {1} = {2}", text.empty() ? "for" : " and", input.name, value);
    if (!routine.constantName.empty())
      text += llvm::formatv(" and {0} = {1}", routine.constantName, instance.constant);
    return text + " it gives " + std::to_string(resultOf(c));
  }

  const Instance &instance;
  const Routine &routine;
  /// The type of its result.
  WordType word;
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
