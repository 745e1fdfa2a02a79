// Takes out one reduction at a time, and describes the first fault that follows.

#include "excess/explain/Explain.h"

#include "excess/place/Search.h"
#include "excess/ranges/Faults.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

static Reduction explained(Ranges &ranges, Reduction reduction) {
  const Ranges::Mark mark = ranges.mark();
  ranges.setChain(reduction.node, without(ranges.chain(reduction.node), reduction.link));
  const std::optional<Fault> fault = ranges.settle();
  reduction.isNeeded = fault.has_value();
  reduction.reason = fault ? describe(ranges, *fault) : "only the program asks for it";
  // In a uniform pass, one element stands for every index.
  if (fault)
    if (const Node &node = ranges.network.nodes[fault->node];
        !ranges.network.passes[node.pass].uniform && fault->element < node.indices.size())
      reduction.failingIndex = node.indices[fault->element];
  ranges.rollBack(mark);
  return reduction;
}

void explainReductions(Ranges &ranges, Placement &placement) {
  for (Reduction &reduction : placement.reductions)
    if (placement.quality == Placement::Plain)
      reduction.reason = "the plain strategy reduces every value";
    else
      reduction = explained(ranges, std::move(reduction));
}

llvm::Error requireNoAdditions(Ranges &ranges, const Placement &placement) {
  for (const Reduction &reduction : placement.reductions)
    if (const Node &node = ranges.network.nodes[reduction.node]; !node.written)
      return errorAt(node.loc,
                     "'" + ranges.kernel.name + "' lacks a reduction after " +
                         toString(ranges.network.stages[node.stage]) + ": " +
                         explained(ranges, reduction).reason,
                     "run 'bfly check' for all that are missing, or remove 'by hand'");
  return llvm::Error::success();
}

} // namespace bfly
