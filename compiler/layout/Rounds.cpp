// Looks for the shortest period after which the results repeat, and checks that it is safe in
// place.

#include "layout/Rounds.h"

#include "ir/Caches.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace bfly {
namespace {

/// Up to a page of results, working on all of them together costs little stack, and is often
/// faster.
constexpr unsigned maxBytesInOneRound = 4096;

/// Tests whether the results repeat after every `period` polynomials.
class Repetition {
public:
  Repetition(const Kernel &kernel, const Ring &ring, unsigned period)
      : kernel(kernel), ring(ring), period(period), count(kernel.body.size() / period),
        steps(kernel.arguments.size()), read(kernel.arguments.size()) {}

  std::optional<Rounds> find() {
    for (size_t index = period; index < kernel.body.size(); ++index)
      if (!matches(kernel.body[index % period], kernel.body[index], index / period))
        return std::nullopt;
    // A cache is read wherever the argument that it is the cache of is.
    Rounds rounds{count, {int64_t{period} * kernel.results[0].type.wordsPerPolynomial(ring)}};
    for (auto [index, argument] : llvm::enumerate(kernel.arguments))
      rounds.strides.push_back(steps[sourceOf(kernel, index)].value_or(0) *
                               argument.type.wordsPerPolynomial(ring));
    if (isSafeInPlace(rounds, false))
      return rounds;
    if (!isSafeInPlace(rounds, true))
      return std::nullopt;
    for (int64_t &stride : rounds.strides)
      stride = -stride;
    return rounds;
  }

private:
  /// Whether `later` is `first` with each argument moved on by its step in each of some rounds.
  bool matches(const RingExpr &first, const RingExpr &later, int64_t round) {
    if (first.kind != later.kind || first.argument != later.argument ||
        first.reducer != later.reducer || first.factor != later.factor ||
        first.power != later.power || first.transform != later.transform ||
        first.basis != later.basis)
      return false;
    if (first.kind == RingExpr::Argument) {
      const int64_t moved = int64_t{later.element} - first.element;
      std::optional<int64_t> &step = steps[first.argument];
      step = step.value_or(moved / round);
      read[first.argument].insert(first.element);
      return moved >= 0 && moved == *step * round;
    }
    return llvm::all_of(llvm::zip(first.operands, later.operands), [&](auto pair) {
      return matches(std::get<0>(pair), std::get<1>(pair), round);
    });
  }

  /// What does not move is read before any round. The layout orders the loads and stores of the
  /// round at the lowest addresses, which serves for all rounds if the strides are equal.
  bool isSafeInPlace(const Rounds &rounds, bool descending) const {
    auto bytesOfOne = [&](const Type &type) -> int64_t {
      return type.bytes(ring) / type.polynomials();
    };
    const int64_t written = period * bytesOfOne(kernel.results[0].type);
    for (auto [index, argument] : llvm::enumerate(kernel.arguments)) {
      const int64_t size = bytesOfOne(argument.type);
      const int64_t stride =
          rounds.strides[index + 1] / argument.type.wordsPerPolynomial(ring) * size;
      for (const unsigned element : read[sourceOf(kernel, index)])
        for (int64_t round = 0; round < count && stride != 0; ++round) {
          const bool isOrdered = round == 0 || stride == written;
          const int64_t begin = round * stride + element * size;
          const int64_t from = descending ? round + isOrdered : 0;
          const int64_t to = descending ? count : round + !isOrdered;
          if (from < to && begin < to * written && from * written < begin + size)
            return false;
        }
    }
    return true;
  }

  const Kernel &kernel;
  const Ring &ring;
  unsigned period;
  unsigned count;
  /// For each argument: how many polynomials it moves on in a round, and those of the first round.
  std::vector<std::optional<int64_t>> steps;
  std::vector<std::set<unsigned>> read;
};

} // namespace

Rounds findRounds(const Kernel &kernel, const Program &program, bool evenIfSmall) {
  const unsigned results = kernel.body.size();
  if (kernel.results.size() == 1 &&
      (evenIfSmall ||
       kernel.results[0].type.words(program.ring) * (program.word.bits / 8) > maxBytesInOneRound))
    for (unsigned period = 1; period < results; ++period)
      if (results % period == 0)
        if (std::optional<Rounds> rounds = Repetition(kernel, program.ring, period).find())
          return std::move(*rounds);
  return {1, std::vector<int64_t>(kernel.arrayCount())};
}

} // namespace bfly
