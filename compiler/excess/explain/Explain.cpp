// Takes out one reduction at a time, and describes the first fault that follows.

#include "excess/explain/Explain.h"

#include "excess/place/Search.h"
#include "excess/ranges/Faults.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

static std::string explain(Ranges &ranges, const Reduction &reduction) {
  const Ranges::Mark mark = ranges.mark();
  ranges.setChain(reduction.node, without(ranges.chain(reduction.node), reduction.link));
  const std::optional<Fault> fault = ranges.settle();
  std::string reason = fault ? describe(ranges, *fault) : "only the program asks for it";
  ranges.rollBack(mark);
  return reason;
}

void explainReductions(Ranges &ranges, Placement &placement) {
  for (Reduction &reduction : placement.reductions)
    reduction.reason = placement.quality == Placement::Plain
                           ? "the plain strategy reduces every value"
                           : explain(ranges, reduction);
}

llvm::Error requireNoAdditions(Ranges &ranges, const Placement &placement) {
  for (const Reduction &reduction : placement.reductions)
    if (const Node &node = ranges.network.nodes[reduction.node]; !node.written)
      return errorAt(node.loc,
                     "'" + ranges.kernel.name + "' lacks a reduction after " +
                         toString(ranges.network.stages[node.stage]) + ": " +
                         explain(ranges, reduction),
                     "run 'bfly check' for all that are missing, or remove 'by hand'");
  return llvm::Error::success();
}

} // namespace bfly
