#include "excess/UnaryFunction.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {
namespace {

constexpr Word signBit = 0x8000;
constexpr size_t chunk = 1024;

BFLY_VECTORISED void countFrom(Word first, Word *out, size_t count) {
  for (size_t i = 0; i < count; ++i)
    out[i] = first++;
}

BFLY_VECTORISED void subtract(const Word *in, Word offset, Word *out, size_t count) {
  for (size_t i = 0; i < count; ++i)
    out[i] = in[i] - offset;
}

BFLY_VECTORISED Interval extremesOf(const Word *words, size_t count) {
  Word lo = UINT16_MAX, hi = 0;
  for (size_t i = 0; i < count; ++i) {
    lo = std::min(lo, words[i]);
    hi = std::max(hi, words[i]);
  }
  return {lo, hi};
}

/// Counts the i for which q does not divide (words[i] ^ flip) + start + i * step. With `start` and
/// `step` below q that sum fits 32 bits, where multiplying by 1/q sends just the multiples of q
/// to small numbers.
BFLY_VECTORISED uint32_t countIndivisible(const Word *words, size_t count, Word flip,
                                          uint32_t start, uint32_t step, uint32_t q) {
  uint32_t inverse = q;
  for (int round = 0; round < 4; ++round)
    inverse *= 2 - q * inverse;
  const uint32_t multiplier = q == 2 ? 1U << 31 : inverse;
  const uint32_t greatest = q == 2 ? 0 : UINT32_MAX / q;
  uint32_t failures = 0;
  for (size_t i = 0; i < count; ++i, start += step)
    failures += (static_cast<Word>(words[i] ^ flip) + start) * multiplier > greatest;
  return failures;
}

} // namespace

std::vector<Word> UnaryFunction::tabulate(Interval inputs) const {
  std::vector<Word> results(inputs.size());
  const size_t width = std::min(chunk, results.size());
  Evaluator evaluator(instance, width);
  for (size_t done = 0; done < results.size(); done += width) {
    countFrom(inputs.lo + done, evaluator.input(0), width);
    subtract(evaluator.run(), least, &results[done], std::min(width, results.size() - done));
  }
  return results;
}

std::string UnaryFunction::describeCall(int64_t x) const {
  const Routine &routine = *instance.routine;
  std::string text = llvm::formatv("for {0} = {1}", routine.inputNames[0], x);
  if (!routine.constantName.empty())
    text += llvm::formatv(" and {0} = {1}", routine.constantName, instance.constant);
  return text + " it gives " + std::to_string((*this)(x));
}

/// Results are read in whichever way makes them congruent, and if both do, as modulo 2 they may,
/// in the claimed or the narrower way.
llvm::Error UnaryFunction::chooseSignedness(std::vector<Word> &results, int64_t q) {
  auto failures = [&](int64_t lowest) {
    return countIndivisible(results.data(), results.size(), lowest ? signBit : 0,
                            modulo(lowest - congruence * domain().lo, q), modulo(-congruence, q),
                            q);
  };
  uint32_t asSigned = failures(INT16_MIN), asUnsigned = failures(0);
  int64_t unsignedSize = extremesOf(results.data(), results.size()).size();
  if (asSigned <= asUnsigned) {
    least = INT16_MIN;
    subtract(results.data(), signBit, results.data(), results.size());
  }
  if (asSigned == asUnsigned &&
      (instance.claim ? instance.claim->hi > INT16_MAX
                      : extremesOf(results.data(), results.size()).size() > unsignedSize)) {
    least = 0;
    subtract(results.data(), signBit, results.data(), results.size());
  }
  if (std::min(asSigned, asUnsigned) == 0)
    return llvm::Error::success();

  // The smallest counterexample is the easiest to follow by hand.
  std::optional<int64_t> shown;
  for (int64_t x = domain().lo; x <= domain().hi; ++x)
    if ((least + results[x - domain().lo] - congruence * x) % q != 0 &&
        (!shown || std::abs(x) <= std::abs(*shown)))
      shown = x;
  const Routine &routine = *instance.routine;
  return errorAt(routine.loc,
                 llvm::formatv("{0} '{1}' is wrong: {2}, which is {3} mod {4} and should be {5}",
                               toString(routine.kind), routine.name, describeCall(*shown),
                               modulo((*this)(*shown), q), q, mulMod(congruence, *shown, q)),
                 "correct it, or declare the inputs that it is meant for, as in '" +
                     routine.inputNames[0] + " in LO..HI'");
}

llvm::Error UnaryFunction::checkClaim(llvm::ArrayRef<Word> results) const {
  Interval actual = extremesOf(results.data(), results.size()) + Interval{least, least};
  if (!instance.claim || instance.claim->contains(actual))
    return llvm::Error::success();
  const Word *wrong = llvm::find_if(
      results, [&](Word result) { return !instance.claim->contains(least + result); });
  const Routine &routine = *instance.routine;
  return errorAt(routine.loc,
                 llvm::formatv("{0} '{1}' leaves its range {2}: {3}", toString(routine.kind),
                               routine.name, toString(*instance.claim),
                               describeCall(domain().lo + (wrong - results.begin()))),
                 "its results lie in " + toString(actual));
}

UnaryFunction::Records UnaryFunction::findRecords(const Word *results, size_t count) {
  constexpr size_t stretch = 128;
  Records records{{{0, results[0]}}, {{0, results[0]}}};
  Word lo = results[0], hi = results[0];
  for (size_t start = 0; start < count; start += stretch) {
    size_t end = std::min(start + stretch, count);
    if (Interval{lo, hi}.contains(extremesOf(results + start, end - start)))
      continue;
    for (size_t i = start; i < end; ++i)
      if (results[i] < lo)
        records.lows.push_back({static_cast<Word>(i), lo = results[i]});
      else if (results[i] > hi)
        records.highs.push_back({static_cast<Word>(i), hi = results[i]});
  }
  return records;
}

llvm::Expected<UnaryFunction> UnaryFunction::derive(Instance instance, int64_t factor, int64_t q) {
  UnaryFunction function(std::move(instance), factor);
  Interval domain = function.domain();
  std::vector<Word> results = function.tabulate(domain);
  BFLY_CHECK(function.chooseSignedness(results, q));
  BFLY_CHECK(function.checkClaim(results));
  if (domain.contains(0)) {
    function.upward = findRecords(&results[-domain.lo], domain.hi + 1);
    std::reverse(results.begin(), results.begin() + 1 - domain.lo);
    function.downward = findRecords(results.data(), 1 - domain.lo);
  }
  return function;
}

Interval UnaryFunction::image(Interval inputs) const {
  if (domain().contains(0)) {
    Interval result = Interval::none();
    bool exact = true;
    auto look = [&](const Records &records, int64_t nearest, int64_t farthest) {
      auto last = [&](llvm::ArrayRef<Record> list) {
        // Bisects without a branch to mispredict.
        const Record *record = list.data();
        for (size_t size = list.size(); size > 1; size -= size / 2)
          record += record[size / 2].distance <= farthest ? size / 2 : 0;
        exact &= record->distance >= nearest;
        return least + record->value;
      };
      if (farthest >= 0)
        result = hull(result, {last(records.lows), last(records.highs)});
    };
    look(upward, inputs.lo, inputs.hi);
    look(downward, -inputs.hi, -inputs.lo);
    if (exact)
      return result;
  }
  auto [entry, isNew] = otherImages.try_emplace(inputs);
  if (isNew)
    entry->second = extremesOf(tabulate(inputs).data(), inputs.size()) + Interval{least, least};
  return entry->second;
}

} // namespace bfly
