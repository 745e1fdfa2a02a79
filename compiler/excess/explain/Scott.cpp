// Scott's rule for the excess of each kind of node, and the word length that the peak calls for.

#include "excess/explain/Scott.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace bfly {
namespace {

constexpr int64_t reducedExcess = 2;
/// Far past any machine's word, and short of overflowing a sum.
constexpr int64_t maxExcess = int64_t{1} << 61;

int64_t excessOf(const Flow &flow, llvm::ArrayRef<int64_t> excesses, Element element) {
  const Node &node = flow.network.nodes[element.node];
  auto operand = [&](unsigned k) {
    return excesses[flow.offset(node.operands[k]) + element.index];
  };
  if (node.written || node.kind == Node::Scale || node.kind == Node::Mul)
    return reducedExcess;
  if (node.kind == Node::Add || node.kind == Node::Sub)
    return std::min(operand(0) + operand(1), maxExcess);
  if (node.kind == Node::Accumulate) {
    const int64_t rounds = flow.network.passes[node.pass].trips.back();
    return std::min(operand(0), maxExcess / rounds) * rounds;
  }
  if (node.kind == Node::Copy || node.kind == Node::Store)
    return operand(0);
  if (llvm::ArrayRef<Element> origins = flow.origins(element.node); !origins.empty())
    return excesses[flow.offset(origins[element.index].node) + origins[element.index].index];
  int64_t greatest = reducedExcess;
  for (NodeId source : flow.sources(element.node))
    for (int64_t excess : excesses.slice(flow.offset(source), flow.elements(source)))
      greatest = std::max(greatest, excess);
  return greatest;
}

} // namespace

Transcript scottTranscript(const Flow &flow, int64_t q) {
  const Network &network = flow.network;
  Transcript transcript{std::vector<int64_t>(network.stages.size())};
  std::vector<int64_t> excesses;
  for (NodeId id = 0; id < flow.size(); ++id)
    for (unsigned index = 0; index < flow.elements(id); ++index) {
      excesses.push_back(excessOf(flow, excesses, {id, index}));
      // A value that only moves counts in the stage that computed it.
      const Node &node = network.nodes[id];
      const bool moves = node.kind == Node::Store || !flow.origins(id).empty();
      if (!moves)
        transcript.excesses[node.stage] =
            std::max(transcript.excesses[node.stage], excesses.back());
    }
  transcript.peak = *llvm::max_element(excesses);
  transcript.bits = 1;
  while (Integer{1} << (transcript.bits - 1) < Integer{transcript.peak} * q)
    ++transcript.bits;
  transcript.wordLength = std::max(std::bit_ceil(transcript.bits), 16U);
  return transcript;
}

} // namespace bfly
