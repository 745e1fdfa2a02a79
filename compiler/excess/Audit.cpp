#include "excess/Audit.h"

#include "excess/Place.h"
#include "excess/Search.h"
#include "excess/Witness.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// One statement in one stage, or the compiler's additions of one reducer to one stage.
using Group = std::vector<const Reduction *>;

constexpr size_t witnessesTried = 8;

/// Takes a whole statement out if it can be spared.
bool removeAll(Ranges &ranges, const Group &group) {
  Ranges::Mark mark = ranges.mark();
  for (const Reduction *reduction : group)
    ranges.setChain(reduction->node, {});
  if (!ranges.settle())
    return true;
  ranges.rollBack(mark);
  return false;
}

} // namespace

std::vector<Finding> audit(Arithmetic &arithmetic, const PlacedKernel &placed) {
  const Network &network = placed.network;
  llvm::MapVector<std::tuple<unsigned, const char *, RoutineId>, Group> byPlace;
  for (const Reduction &reduction : placed.placement.reductions) {
    const Node &node = network.nodes[reduction.node];
    byPlace[{node.stage, node.written ? node.loc.getPointer() : nullptr, reduction.reducer}]
        .push_back(&reduction);
  }

  std::unique_ptr<Ranges> ranges = analyse(arithmetic, placed);
  std::vector<Finding> findings;
  std::vector<std::pair<size_t, const Group *>> statements;
  for (const Group &group : llvm::make_second_range(byPlace)) {
    const Node &node = network.nodes[group[0]->node];
    Finding finding{Finding::Right,          node.loc, node.stage,       group[0]->reducer,
                    placed.indicesOf(group), 0,        group[0]->reason, std::nullopt};
    if (node.written) {
      finding.written = finding.indices.size();
      statements.emplace_back(findings.size(), &group);
    } else if (placed.kernel->byHand) {
      finding.kind = Finding::Missing;
      for (const Reduction *reduction : llvm::ArrayRef(group).take_front(witnessesTried)) {
        finding.witness = findWitness(*ranges, *reduction);
        if (finding.witness) {
          finding.reason = reduction->reason;
          break;
        }
      }
    } else {
      continue;
    }
    findings.push_back(std::move(finding));
  }

  // Whole statements go first, since deleting a line is the simplest advice.
  for (auto [index, group] : statements)
    if (removeAll(*ranges, *group))
      findings[index].kind = Finding::Needless;
  for (auto [index, group] : statements) {
    Finding &finding = findings[index];
    Group spared;
    for (const Reduction *reduction : *group)
      if (finding.kind == Finding::Right && tryChain(*ranges, reduction->node, {}))
        spared.push_back(reduction);
    if (!spared.empty()) {
      finding.kind = Finding::Needless;
      finding.indices = placed.indicesOf(spared);
    }
    ranges->commit();
  }
  return findings;
}

} // namespace bfly
