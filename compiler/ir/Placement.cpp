// Ranges by stage, and the text of `--print placement`.

#include "ir/Placement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

std::vector<Interval> PlacedKernel::stageRanges() const {
  std::vector<Interval> ranges(network->stages.size(), Interval::none());
  for (auto [node, range] : llvm::zip(network->nodes, placement.ranges))
    if (node.kind != Node::Store)
      ranges[node.stage] = hull(ranges[node.stage], range);
  return ranges;
}

std::vector<unsigned> PlacedKernel::indicesOf(llvm::ArrayRef<const Reduction *> reductions) const {
  std::vector<unsigned> indices;
  for (const Reduction *reduction : reductions)
    llvm::append_range(indices, network->nodes[reduction->node].indices);
  llvm::sort(indices);
  indices.erase(llvm::unique(indices), indices.end());
  return indices;
}

void print(llvm::raw_ostream &os, const PlacedKernel &placed) {
  const Program &program = *placed.program;
  print(os, *placed.network, [&](NodeId id) {
    if (auto method = placed.placement.nodeMethods[id])
      os << " with " << program.routines[method->routine].name;
    os << " in " << toString(placed.placement.ranges[id]);
    for (RoutineId reducer : placed.placement.chains[id])
      os << " then " << program.routines[reducer].name;
  });
}

} // namespace bfly
