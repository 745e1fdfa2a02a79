// Copies nodes from one graph to another.

#include "verify/encoding/Edge.h"

using namespace llvm;

namespace bfly::verify {

Rewriter::Rewriter(const Trace &trace)
    : from(*trace.graph), to(std::make_shared<Graph>(from.width)), moved(from.size()),
      trace(trace) {
  std::vector<NodeId> roots = trace.output;
  if (trace.tested)
    roots.push_back(*trace.tested);
  for (const auto &[id, isLive] : enumerate(from.reach(roots)))
    if (isLive)
      live.push_back(id);
}

void Rewriter::copy(NodeId id) {
  Node node = from[id];
  for (NodeId &operand : MutableArrayRef<NodeId>(node.operands).take_front(node.uses().size())) {
    if (!moved[operand])
      return;
    operand = *moved[operand];
  }
  moved[id] = node.kind == Node::High ? node.operands[0] + 1 : to->intern(node);
}

Expected<Trace> Rewriter::finish(StringRef complaint) const {
  Trace result{to, {}, trace.tested ? moved[*trace.tested] : std::nullopt, trace.quote};
  for (const NodeId id : trace.output) {
    if (!moved[id])
      return createStringError("output word " + Twine(result.output.size()) + " " + complaint);
    result.output.push_back(*moved[id]);
  }
  if (trace.tested && !result.tested)
    return createStringError("the flag " + complaint);
  return result;
}

} // namespace bfly::verify
