#include "excess/Simulate.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

class Simulator {
public:
  Simulator(const Ranges &ranges, const Inputs &inputs)
      : ranges(ranges), network(ranges.network), values(network.nodes.size() * network.lanes) {
    for (const Buffer &buffer : network.buffers)
      memory.emplace_back(buffer.words);
    for (auto [index, words] : llvm::enumerate(inputs))
      llvm::copy(words, memory[index + 1].begin());
  }

  const std::vector<Word> &run() {
    for (const Pass &pass : network.passes)
      for (int64_t iteration = 0; iteration < pass.iterations(); ++iteration)
        for (NodeId id = pass.begin; id < pass.end; ++id)
          for (unsigned lane = 0; lane < network.lanes; ++lane) {
            Word word = compute(id, iteration, lane);
            for (RoutineId reducer : ranges.chain(id))
              word = (*ranges.reducer(reducer))(word);
            at(id, lane) = word;
          }
    return memory[0];
  }

private:
  Word &at(NodeId id, unsigned lane) { return values[id * network.lanes + lane]; }

  Word compute(NodeId id, int64_t iteration, unsigned lane) {
    const Node &node = network.nodes[id];
    const Pass &pass = network.passes[node.pass];
    auto operand = [&](unsigned k) { return at(node.operands[k], lane); };
    auto word = [&](unsigned offset) -> Word & {
      return memory[node.access.buffer][pass.address(node.access, iteration) + offset];
    };
    auto combine = [&](Word a, Word b) -> Word {
      if (const BinaryFunction *function = ranges.binary(node.kind))
        return (*function)(a, b);
      return node.kind == Node::Sub ? a - b : a + b;
    };
    switch (node.kind) {
    case Node::Load:
      return word(lane);
    case Node::Broadcast:
      return word(0);
    case Node::Store:
      return word(lane) = operand(0);
    case Node::Shuffle:
      return at(node.operands[node.mask[lane] / network.lanes], node.mask[lane] % network.lanes);
    case Node::Copy:
      return operand(0);
    case Node::Scale:
      return ranges.multiplier({id, static_cast<unsigned>(iteration * network.lanes + lane)})(
          operand(0));
    case Node::Accumulate:
      return combine(iteration % pass.trips.back() == 0 ? 0 : at(id, lane), operand(0));
    default:
      return combine(operand(0), operand(1));
    }
  }

  const Ranges &ranges;
  const Network &network;
  std::vector<Word> values;
  std::vector<std::vector<Word>> memory;
};

} // namespace

std::vector<int64_t> simulate(const Ranges &ranges, const Inputs &inputs) {
  Simulator simulator(ranges, inputs);
  std::vector<int64_t> output;
  for (Word word : simulator.run())
    output.push_back(ranges.program.word.read(word, ranges.kernel.result.range));
  return output;
}

} // namespace bfly
