// Finds which written reductions are missing or needless, by adding and removing them in the
// analysis.

#include "excess/explain/Audit.h"

#include "excess/explain/Witness.h"
#include "excess/place/Search.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

namespace bfly {
namespace {

/// The reductions of a group are alike, so if the first few have no witness, the rest hardly will.
constexpr size_t witnessesTried = 8;

class Auditor {
public:
  Auditor(const Analysed &analysed, unsigned phase)
      : analysed(analysed), phase(phase), placed(analysed.plan.phases[phase].placed),
        nodes(placed.network->nodes), ranges(*analysed.phases[phase]) {}

  std::vector<Finding> run() {
    groupReductions();
    std::vector<Finding> findings;
    std::vector<std::pair<size_t, const ReductionGroup *>> statements;
    for (const auto &[place, group] : groups) {
      const Node &node = nodes[group[0]->node];
      Finding &finding = findings.emplace_back();
      std::tie(finding.loc, finding.stage) = std::tie(node.loc, node.stage);
      finding.reducers = ranges.chain(group[0]->node);
      finding.indices = placed.indicesOf(group);
      finding.reason = group[0]->reason;
      if (node.written) {
        finding.written = finding.indices.size();
        statements.emplace_back(findings.size() - 1, &group);
      } else {
        describeMissing(finding, group);
      }
    }

    // Whole statements go first, since deleting a line is the simplest advice.
    for (auto [index, group] : statements)
      if (removeAll(*group))
        findings[index].kind = Finding::Needless;
    for (auto [index, group] : statements)
      if (findings[index].kind == Finding::Right)
        removeSome(findings[index], *group);
    return findings;
  }

private:
  /// The written reducer whose input limit is passed without the compiler's reductions of a node.
  std::optional<NodeId> findLimit(NodeId id) {
    const Ranges::Mark mark = ranges.mark();
    ranges.setChain(id, {});
    const std::optional<Fault> fault = ranges.settle();
    ranges.rollBack(mark);
    if (fault && fault->kind == Fault::Link && nodes[fault->node].written)
      return fault->node;
    return std::nullopt;
  }

  /// A reducer that gets more than it takes is one finding. It would only look needless because of
  /// the reduction that the compiler puts ahead of it.
  void groupReductions() {
    const bool byHand = placed.kernel->byHand;
    std::set<NodeId> overfed;
    for (const Reduction &reduction : placed.placement.reductions)
      if (byHand && !nodes[reduction.node].written && reduction.link == 0)
        if (const std::optional<NodeId> limit = findLimit(reduction.node))
          overfed.insert(limits[reduction.node] = *limit);

    for (const Reduction &reduction : placed.placement.reductions) {
      const Node &node = nodes[reduction.node];
      if (node.written ? overfed.contains(reduction.node) : !byHand)
        continue;
      const auto limit = limits.find(reduction.node);
      const Node &cause = limit == limits.end() ? node : nodes[limit->second];
      groups[{node.stage, node.written.has_value(),
              cause.written ? cause.loc.getPointer() : nullptr}]
          .push_back(&reduction);
    }
  }

  void describeMissing(Finding &finding, const ReductionGroup &group) {
    finding.kind = Finding::Missing;
    if (const auto limit = limits.find(group[0]->node); limit != limits.end())
      finding.limit = nodes[limit->second].written;
    for (const Reduction *reduction : llvm::ArrayRef(group).take_front(witnessesTried)) {
      finding.witness = findWitness(analysed, phase, *reduction);
      if (finding.witness) {
        finding.reason = reduction->reason;
        return;
      }
    }
  }

  /// Takes a whole statement out if it can be spared.
  bool removeAll(const ReductionGroup &group) {
    const Ranges::Mark mark = ranges.mark();
    for (const Reduction *reduction : group)
      ranges.setChain(reduction->node, {});
    if (!ranges.settle())
      return true;
    ranges.rollBack(mark);
    return false;
  }

  void removeSome(Finding &finding, const ReductionGroup &group) {
    ReductionGroup spared;
    for (const Reduction *reduction : group)
      if (tryChain(ranges, reduction->node, {}))
        spared.push_back(reduction);
    ranges.commit();
    if (spared.empty())
      return;
    finding.kind = Finding::Needless;
    finding.indices = placed.indicesOf(spared);
  }

  const Analysed &analysed;
  const unsigned phase;
  const PlacedKernel &placed;
  const std::vector<Node> &nodes;
  Ranges &ranges;
  /// For nodes that the compiler reduces, what `findLimit` found.
  std::map<NodeId, NodeId> limits;
  /// A group is one statement in one stage, or what the compiler adds to one stage for one cause.
  /// By the stage, whether they are written, and the statement that they are or that needs them.
  llvm::MapVector<std::tuple<unsigned, unsigned, const char *>, ReductionGroup> groups;
};

} // namespace

std::vector<Finding> audit(const Analysed &analysed, unsigned phase) {
  return Auditor(analysed, phase).run();
}

} // namespace bfly
