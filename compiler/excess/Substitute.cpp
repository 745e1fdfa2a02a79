#include "excess/Substitute.h"

#include "excess/Repair.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

constexpr double thrift = 8;

class Substituter {
public:
  Substituter(Ranges &ranges, Chains &chains, Effort effort)
      : ranges(ranges), arithmetic(ranges.arithmetic), chains(chains),
        patience(effort == Effort::Full ? 4 : 1) {}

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
      llvm::append_range(all, arithmetic.eligible(kind));
      llvm::sort(all, [&](auto a, auto b) {
        return std::pair(arithmetic.cost(a), a) < std::pair(arithmetic.cost(b), b);
      });
    }
    return all;
  }

  /// Whether a routine computes the same, on the operands as they are. Most do not, and this finds
  /// that out before deriving them for every constant.
  llvm::Expected<bool> applies(NodeId id, std::optional<RoutineId> routine) const {
    const Node &node = ranges.network.nodes[id];
    if (node.kind == Node::Mul) {
      BFLY_TRY(const BinaryFunction *function, arithmetic.binary(*routine));
      return function->factor() == ranges.binary(id)->factor();
    }
    for (auto [factor, input] : llvm::zip(node.factors, ranges.values(node.operands[0]))) {
      BFLY_TRY(const UnaryFunction *function, arithmetic.unary(*routine, factor));
      if (!function || !function->domain().contains(input))
        return false;
    }
    return true;
  }

  llvm::Error consider(NodeId id, std::optional<RoutineId> routine) {
    const int64_t times = ranges.network.words(id) / ranges.network.lanes;
    const int64_t saving = (arithmetic.cost(ranges.routine(id)) - arithmetic.cost(routine)) * times;
    // The nodes of a stage are much alike, so a routine that keeps losing there is dropped.
    unsigned &losses = lossesByStage[{ranges.network.nodes[id].stage, routine}];
    if (routine == ranges.routine(id) || saving + chains.cost(id, ranges.chain(id)) <= 0 ||
        losses >= patience)
      return llvm::Error::success();
    BFLY_TRY(bool fits, applies(id, routine));
    if (!fits)
      return llvm::Error::success();

    Repair repair(ranges, chains, thrift);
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
