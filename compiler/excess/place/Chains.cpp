// Lists chains by rising cost, as a shortest-path search over ranges in which each reducer is an
// edge.

#include "excess/place/Chains.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Enough to take any word into 0..q-1.
constexpr size_t maxLinks = 4;
/// Where reductions are only counted, each is priced as a typical one, so that it still weighs
/// fairly against dearer arithmetic.
constexpr int64_t sumsPerReduction = 4;
/// To take the high word out of a double word and put it back costs about as much as so many sums.
constexpr int64_t sumsAroundHighWord = 5;

} // namespace

Chains::Chains(const Ranges &ranges, const Prices &prices, Objective objective)
    : prices(prices), objective(objective), ranges(ranges), costs(ranges.program.routines.size()) {
  for (RoutineId id : prices.eligible(RoutineKind::Reducer))
    if (ranges.reducer(id) && ranges.reducer(id)->suitsTheVerifier())
      usable.push_back(id);
  auto price = [&](RoutineId id) {
    costs[id] = objective == Objective::Count ? unit() : std::max<int64_t>(prices.of(id), 1);
  };
  llvm::for_each(usable, price);
  for (const Node &node : ranges.network.nodes)
    if (node.written)
      price(*node.written);
  if (objective == Objective::Instructions)
    findCompanionSavings();
  for (RoutineId id : usable)
    if (llvm::none_of(worthwhile, [&](RoutineId other) { return beats(other, id); }))
      worthwhile.push_back(id);
}

/// Products of one word share the companion that they compute, so it is saved once.
void Chains::findCompanionSavings() {
  const Network &network = ranges.network;
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    const CompanionSet companions = companionsAt(network, id);
    for (auto [position, operand] : llvm::enumerate(network.nodes[id].operands))
      if (const CompanionSet own = companions & 1U << position; own != 0) {
        const int64_t saving = prices.of(ranges.routine(id)) - prices.of(ranges.routine(id), own);
        int64_t &known = companionSavings[operand];
        known = std::max(known, saving * network.runs(operand));
      }
  }
}

/// Whether `a` takes all that `b` does, for no more, into no wider a range. A reducer that moves a
/// word by just q has nearly its whole domain for a range, and is judged on small words too.
bool Chains::beats(RoutineId a, RoutineId b) const {
  const Summary &first = *ranges.reducer(a), &second = *ranges.reducer(b);
  const int64_t q = ranges.program.ring.q;
  if (prices.of(a) > prices.of(b) || !ranges.program.routines[a].constantName.empty() ||
      !first.domain().contains(second.domain()))
    return false;
  return llvm::all_of(std::array{second.domain(), Interval{-q, q - 1}, Interval{0, 2 * q - 1}},
                      [&](Interval inputs) {
                        inputs = intersect(inputs, second.domain());
                        return inputs.empty() || second.image(inputs).contains(first.image(inputs));
                      });
}

/// Most chains pass through the same few ranges, whatever they start from.
llvm::ArrayRef<Chains::Link> Chains::linksFrom(Interval range, bool aimed) {
  auto [entry, isNew] = links.try_emplace({range.lo, range.hi, aimed});
  if (!isNew)
    return entry->second;
  for (RoutineId id : worthwhile) {
    const Summary &reducer = *ranges.reducer(id);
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
      for (auto [id, result] : linksFrom(option.result, aimed))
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

int64_t Chains::cost(NodeId id, const Chain &chain) const { return cost(id, cost(chain)); }

int64_t Chains::cost(NodeId id, int64_t ofChain) const {
  if (ofChain == 0)
    return 0;
  const int64_t around =
      ranges.network.nodes[id].isDouble ? sumsAroundHighWord * prices.of(std::nullopt) : 0;
  return (ofChain + around) * ranges.network.runs(id) + companionSavings.lookup(id);
}

int64_t Chains::unit() const {
  return objective == Objective::Count ? sumsPerReduction * prices.of(std::nullopt) : 1;
}

int64_t Chains::total() const {
  int64_t sum = 0;
  for (auto [id, chain] : llvm::enumerate(ranges.allChains()))
    sum += cost(id, chain);
  return sum;
}

} // namespace bfly
