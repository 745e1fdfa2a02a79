// Tries each other routine on each node, and keeps it if the kernel, once mended, is cheaper.

#include "excess/place/Substitute.h"

#include "excess/place/Repair.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// The nodes of a stage are much alike, so a routine that has lost so many times in a row there is
/// dropped. An estimate drops it at once.
constexpr unsigned mostLosses = 4;

class Substituter {
public:
  Substituter(Ranges &ranges, Chains &chains, Effort effort)
      : ranges(ranges), arithmetic(ranges.arithmetic), prices(chains.prices), chains(chains),
        patience(effort == Effort::Full ? mostLosses : 1) {}

  llvm::Error run() {
    for (NodeId id = 0; id < ranges.flow.size(); ++id) {
      const std::optional<RoutineId> current = ranges.routine(id);
      if (!current || ranges.network.nodes[id].kind == Node::Accumulate)
        continue;
      for (std::optional<RoutineId> other : alternatives(ranges.program.routines[*current].kind))
        BFLY_CHECK(consider(id, other));
    }
    return llvm::Error::success();
  }

private:
  using Alternatives = std::vector<std::optional<RoutineId>>;

  /// Cheapest first.
  const Alternatives &alternatives(RoutineKind kind) {
    auto [entry, isNew] = known.try_emplace(kind);
    Alternatives &all = entry->second;
    if (isNew) {
      all.resize(kind == RoutineKind::Adder || kind == RoutineKind::Subtractor ? 1 : 0);
      llvm::append_range(all, prices.eligible(kind));
      llvm::sort(all, [&](auto a, auto b) {
        return std::pair(prices.of(a), a) < std::pair(prices.of(b), b);
      });
    }
    return all;
  }

  /// Whether a routine computes the same, on the operands as they are. Most do not, and this finds
  /// that out before deriving them for every constant.
  llvm::Expected<bool> applies(NodeId id, std::optional<RoutineId> routine) const {
    const Node &node = ranges.network.nodes[id];
    if (node.kind == Node::Mul || node.kind == Node::Narrow) {
      BFLY_TRY(const Summary *function, arithmetic.summary(*routine, 0));
      return function->factor() == ranges.summary({id})->factor();
    }
    for (auto [factor, input] : llvm::zip(node.factors, ranges.values(node.operands[0]))) {
      BFLY_TRY(const Summary *function, arithmetic.summary(*routine, factor));
      if (!function || !function->domain().contains(input))
        return false;
    }
    return true;
  }

  llvm::Error consider(NodeId id, std::optional<RoutineId> routine) {
    const int64_t saving =
        prices.of(ranges.network, id, ranges.routine(id)) - prices.of(ranges.network, id, routine);
    unsigned &losses = lossesByStage[{ranges.network.nodes[id].stage, routine}];
    if (routine == ranges.routine(id) || saving + chains.cost(id, ranges.chain(id)) <= 0 ||
        losses >= patience)
      return llvm::Error::success();
    BFLY_TRY(bool fits, applies(id, routine));
    if (!fits)
      return llvm::Error::success();

    Repair repair(ranges, chains, Repair::usualForesight);
    repair.set(id, {});
    BFLY_TRY(fits, ranges.setRoutine(id, routine));
    fits = fits && !ranges.settle(id);
    if (fits && repair.run(saving) && repair.spent() < saving) {
      ranges.commit();
      losses = 0;
    } else {
      ranges.rollBack(0);
      losses += fits;
    }
    return llvm::Error::success();
  }

  Ranges &ranges;
  Arithmetic &arithmetic;
  const Prices &prices;
  Chains &chains;
  unsigned patience;
  std::map<RoutineKind, Alternatives> known;
  std::map<std::pair<unsigned, std::optional<RoutineId>>, unsigned> lossesByStage;
};

} // namespace

llvm::Error substituteMethods(Ranges &ranges, Chains &chains, Effort effort) {
  return Substituter(ranges, chains, effort).run();
}

} // namespace bfly
