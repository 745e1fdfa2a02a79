#include "excess/Chains.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Enough to take any word into 0..q-1.
constexpr size_t maxLinks = 4;

} // namespace

Chains::Chains(const Ranges &ranges, Objective objective) : objective(objective), ranges(ranges) {
  const Arithmetic &arithmetic = ranges.arithmetic;
  for (RoutineId id : arithmetic.eligible(RoutineKind::Reducer))
    if (ranges.reducer(id) && ranges.reducer(id)->suitsTheVerifier())
      usable.push_back(id);
  // Counted reductions are priced as typical ones, so that methods still compare fairly.
  for (RoutineId id = 0; id < ranges.program.routines.size(); ++id)
    costs.push_back(objective == Objective::Count ? 4 * arithmetic.cost(std::nullopt)
                                                  : std::max<int64_t>(arithmetic.cost(id), 1));
  for (RoutineId id : usable)
    if (llvm::none_of(worthwhile, [&](RoutineId other) { return beats(other, id); }))
      worthwhile.push_back(id);
}

/// Whether `a` takes all that `b` does, for no more, into no wider a range. A reducer that moves a
/// word by just q has nearly its whole domain for a range, and is judged on small words too.
bool Chains::beats(RoutineId a, RoutineId b) const {
  const UnaryFunction &first = *ranges.reducer(a), &second = *ranges.reducer(b);
  const int64_t q = ranges.program.ring.q;
  if (ranges.arithmetic.cost(a) > ranges.arithmetic.cost(b) ||
      !ranges.program.routines[a].constantName.empty() || !first.domain().contains(second.domain()))
    return false;
  return llvm::all_of(std::array{second.domain(), Interval{-q, q - 1}, Interval{0, 2 * q - 1}},
                      [&](Interval inputs) {
                        inputs = intersect(inputs, second.domain());
                        return inputs.empty() || second.image(inputs).contains(first.image(inputs));
                      });
}

/// Most chains pass through the same few ranges, whatever they start from.
llvm::ArrayRef<Chains::Step> Chains::stepsFrom(Interval range, bool aimed) {
  auto [entry, isNew] = steps.try_emplace({range.lo, range.hi, aimed});
  if (!isNew)
    return entry->second;
  for (RoutineId id : worthwhile) {
    const UnaryFunction &reducer = *ranges.reducer(id);
    if (reducer.domain().contains(range) &&
        (aimed || ranges.program.routines[id].constantName.empty()))
      if (const Interval result = reducer.image(range); !result.contains(range))
        entry->second.emplace_back(id, result);
  }
  return entry->second;
}

llvm::ArrayRef<Chains::Option> Chains::options(Interval range, bool aimed) {
  auto [entry, isNew] = known.try_emplace({range.lo, range.hi, aimed});
  std::vector<Option> &kept = entry->second;
  if (!isNew)
    return kept;

  // Cheapest first and narrowest first, so an option is beaten only by one that is already kept.
  auto isBeaten = [&](Interval result) {
    return llvm::any_of(kept, [&](const Option &option) { return result.contains(option.result); });
  };
  /// A kept option and one more link.
  struct Candidate {
    int64_t cost;
    Interval result;
    unsigned shorter;
    RoutineId link;
  };
  auto precedes = [](const Candidate &a, const Candidate &b) {
    return std::pair(a.cost, a.result.size()) < std::pair(b.cost, b.result.size());
  };
  llvm::SmallVector<Candidate, 64> queue;
  for (kept.push_back({{}, 0, range});;) {
    const Option &option = kept.back();
    llvm::erase_if(queue,
                   [&](const Candidate &other) { return other.result.contains(option.result); });
    if (option.chain.size() < maxLinks)
      for (auto [id, result] : stepsFrom(option.result, aimed))
        if (!isBeaten(result))
          queue.push_back({option.cost + costs[id], result, unsigned(kept.size() - 1), id});
    if (queue.empty())
      break;
    const Candidate &next = *llvm::min_element(queue, precedes);
    Chain chain = kept[next.shorter].chain;
    chain.push_back(next.link);
    kept.push_back({std::move(chain), next.cost, next.result});
  }
  optionsListed += kept.size();
  return kept;
}

const Chains::Option *Chains::cheapestInto(Interval range, Interval target) {
  for (const Option &option : options(range, true))
    if (target.contains(option.result))
      return &option;
  return nullptr;
}

std::optional<Chain> Chains::fit(Interval range, Interval target) {
  if (const Option *direct = cheapestInto(range, target))
    return direct->chain;
  const Option *first = cheapestInto(range, {0, ranges.program.ring.q - 1});
  const Option *second = first ? cheapestInto(first->result, target) : nullptr;
  if (!second)
    return std::nullopt;
  Chain chain = first->chain;
  llvm::append_range(chain, second->chain);
  return chain;
}

Interval Chains::apply(const Chain &chain, Interval range) const {
  for (RoutineId id : chain)
    range = ranges.reducer(id)->image(range);
  return range;
}

int64_t Chains::cost(const Chain &chain) const {
  int64_t sum = 0;
  for (RoutineId id : chain)
    sum += costs[id];
  return sum;
}

int64_t Chains::cost(NodeId id, const Chain &chain) const {
  return chain.empty() ? 0 : cost(chain) * (ranges.network.words(id) / ranges.network.lanes);
}

int64_t Chains::total() const {
  int64_t sum = 0;
  for (auto [id, chain] : llvm::enumerate(ranges.allChains()))
    sum += cost(id, chain);
  return sum;
}

} // namespace bfly
