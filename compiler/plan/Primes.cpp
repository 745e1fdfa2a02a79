// Ranks lengths, levels and sets of primes by the rough costs of Rates.h.

#include "plan/Primes.h"

#include "ir/Modular.h"
#include "layout/Steps.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>
#include <map>

namespace bfly {
namespace {

/// Every set of up to `maxDigits` of the `shortlist` best primes is tried.
constexpr size_t shortlist = 14;
constexpr size_t maxDigits = 5;

/// Any representative will do for a digit, so most get room that their last level needs anyway.
/// The last has what the bound leaves: two integers that are congruent must differ by less than
/// the product of the primes.
std::optional<std::vector<Digit>> digitsFor(std::vector<Workspace> primes, Integer bound,
                                            WordType word) {
  llvm::sort(primes, [](const Workspace &a, const Workspace &b) { return a.ring.q < b.ring.q; });
  std::vector<Digit> digits;
  Integer weight = 1, used = bound;
  for (const Workspace &workspace : primes) {
    if (weight > INT64_MAX)
      return std::nullopt;
    const int64_t p = workspace.ring.q, most = word.signedRange().hi;
    Integer room = std::min(std::max(p, most / 2), most);
    if (digits.size() + 1 == primes.size())
      room = std::min(room, (weight * p - 1 - used) / weight);
    if (room < p / 2)
      return std::nullopt;
    digits.push_back({workspace,
                      static_cast<int64_t>(weight),
                      {-static_cast<int64_t>(room), static_cast<int64_t>(room)}});
    used += room * weight;
    weight *= p;
  }
  return digits;
}

} // namespace

std::vector<unsigned> usualLengths(unsigned n) {
  std::vector<unsigned> lengths{n};
  for (unsigned odd : {1, 3, 9})
    lengths.push_back(odd * std::bit_ceil(static_cast<unsigned>(llvm::divideCeil(2 * n, odd))));
  return lengths;
}

std::optional<Workspace> bestWorkspace(const Ring &ring, llvm::ArrayRef<unsigned> lengths,
                                       const Workload &workload) {
  std::optional<Workspace> best;
  for (unsigned length : lengths) {
    const Ring candidate = ringOfLength(ring, length);
    for (unsigned levels = !candidate.isBinomial(); levels <= candidate.maxLevels(); ++levels)
      if (double cost = guessCost(candidate, levels, ring.n, workload); !best || cost < best->cost)
        best = {candidate, levels, cost};
  }
  return best;
}

std::vector<int64_t> friendlyPrimes(WordType word) {
  // A prime that is 1 mod the step has roots for 5 levels in narrow words, and in wide ones for
  // any length. Wide primes leave room for 16 lazy sums.
  const int64_t step = word.bits > 16 ? 3 << 17 : 64;
  const int64_t limit = word.bits > 16 ? word.modulus() / 32 : word.modulus();
  std::vector<int64_t> primes;
  for (int64_t p = step + 1; p < limit; p += step)
    if (leastFactor(p) == p)
      primes.push_back(p);
  return primes;
}

double costOf(llvm::ArrayRef<Digit> digits) {
  double cost = digits.empty() ? INFINITY : 0;
  for (const Digit &digit : digits)
    cost += digit.workspace.cost;
  return cost;
}

std::vector<Digit> chooseDigits(const Ring &ring, Integer bound, llvm::ArrayRef<int64_t> primes,
                                const Workload &workload) {
  std::multimap<double, Workspace> byValue;
  for (int64_t p : primes)
    if (p != ring.q) {
      const Workspace workspace =
          *bestWorkspace({ring.kind, p, ring.n}, usualLengths(ring.n), workload);
      byValue.emplace(workspace.cost / std::log2(p), workspace);
    }
  auto candidates = llvm::to_vector(llvm::make_second_range(byValue));
  candidates.truncate(std::min(candidates.size(), shortlist));

  std::vector<Digit> best;
  for (unsigned subset = 1; subset < 1U << candidates.size(); ++subset) {
    if (static_cast<size_t>(std::popcount(subset)) > maxDigits)
      continue;
    std::vector<Workspace> chosen;
    for (auto [bit, workspace] : llvm::enumerate(candidates))
      if (subset >> bit & 1)
        chosen.push_back(workspace);
    if (auto digits = digitsFor(std::move(chosen), bound, workload.rates.word);
        digits && costOf(*digits) < costOf(best))
      best = std::move(*digits);
  }
  return best;
}

} // namespace bfly
