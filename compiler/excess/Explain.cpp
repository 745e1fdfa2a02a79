#include "excess/Explain.h"

#include "excess/Search.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {

std::string describe(const Ranges &ranges, const Fault &fault) {
  const Node &node = ranges.network.nodes[fault.node];
  const Stage &stage = ranges.network.stages[node.stage];
  std::string place =
      stage.kind == Stage::Level ? "level " + std::to_string(stage.level) : toString(stage);
  std::string value = toString(fault.value), allowed = toString(fault.allowed);
  if (fault.kind == Fault::Output)
    return llvm::formatv("{0} would reach {1}, outside {2}",
                         ranges.network.buffers[node.access.buffer].testedForZero
                             ? "a word that is tested for zero"
                             : "the output",
                         value, allowed);
  if (fault.kind != Fault::Overflow) {
    RoutineId routine = fault.kind == Fault::Link ? ranges.chain(fault.node)[fault.position]
                                                  : *ranges.routine(fault.node);
    return llvm::formatv("{0} in {1} would get {2}, outside {3}",
                         ranges.program.routines[routine].name, place, value, allowed);
  }
  if (node.kind == Node::Accumulate)
    return llvm::formatv("the running sum in {0} would overflow, at {1}", place, value);
  auto operand = [&](unsigned k) {
    return toString(ranges.values(node.operands[k])[fault.element]);
  };
  return llvm::formatv("({0}) {1} ({2}) in {3} would overflow, at {4}", operand(0),
                       node.kind == Node::Sub ? "-" : "+", operand(1), place, value);
}

std::vector<Reduction> listReductions(const Ranges &ranges) {
  std::vector<Reduction> reductions;
  for (NodeId id = 0; id < ranges.flow.size(); ++id) {
    const Chain &chain = ranges.chain(id);
    for (unsigned link = 0; link < chain.size(); ++link) {
      Reduction &reduction = reductions.emplace_back();
      reduction.node = id;
      reduction.link = link;
      reduction.reducer = chain[link];
      reduction.before = ranges.hullBefore(id, link);
      reduction.after = ranges.hullBefore(id, link + 1);
    }
  }
  // Like reductions stand together, so that a report can name them by a run of ids.
  auto place = [&](const Reduction &r) {
    const Node &node = ranges.network.nodes[r.node];
    return std::tuple(node.stage, !node.written,
                      static_cast<int>(r.link - ranges.chain(r.node).size()), r.reducer, r.node);
  };
  llvm::sort(reductions, [&](auto &a, auto &b) { return place(a) < place(b); });
  return reductions;
}

std::string explain(Ranges &ranges, const Reduction &reduction) {
  const Ranges::Mark mark = ranges.mark();
  ranges.setChain(reduction.node, without(ranges.chain(reduction.node), reduction.link));
  const std::optional<Fault> fault = ranges.settle();
  std::string reason = fault ? describe(ranges, *fault) : "only the program asks for it";
  ranges.rollBack(mark);
  return reason;
}

} // namespace bfly
