#include "excess/Simulate.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// One word with and without the reduction. Few differ, and the rest are computed only once.
struct Twin {
  Word sound = 0;
  Word lacking = 0;
};

template <typename Function> Twin both(Function function, Twin a, Twin b = {}) {
  const Word sound = function(a.sound, b.sound);
  const bool same = a.sound == a.lacking && b.sound == b.lacking;
  return {sound, same ? sound : function(a.lacking, b.lacking)};
}

Twin apply(const Instance &instance, Twin a, Twin b = {}) {
  return both([&](Word x, Word y) { return evaluate(instance, x, y); }, a, b);
}

} // namespace

class Simulator::Run {
public:
  Run(const Simulator &simulator, const Inputs &inputs)
      : simulator(simulator), ranges(simulator.ranges), network(ranges.network),
        word(ranges.program.word), values(network.nodes.size() * network.lanes) {
    for (const Buffer &buffer : network.buffers)
      memory.emplace_back(buffer.words);
    for (auto [index, words] : llvm::enumerate(inputs))
      for (auto [twin, value] : llvm::zip(memory[index + 1], words))
        twin.sound = twin.lacking = word.read(value, 0);
  }

  void execute(const Reduction &omitted) {
    for (const Pass &pass : network.passes)
      for (int64_t iteration = 0; iteration < pass.iterations(); ++iteration)
        for (NodeId id = pass.begin; id < pass.end; ++id)
          for (unsigned lane = 0; lane < network.lanes; ++lane) {
            Twin value = compute(id, iteration, lane);
            for (auto [link, reducer] : llvm::enumerate(simulator.chains[id])) {
              const Twin reduced = apply(ranges.reducer(reducer)->code(), value);
              const bool skipped = id == omitted.node && link == omitted.link;
              value = {reduced.sound, skipped ? value.lacking : reduced.lacking};
            }
            at(id, lane) = value;
          }
  }

  bool failed() const {
    const Interval range = ranges.kernel.result.range;
    for (auto [sound, lacking] : memory[0]) {
      const int64_t right = word.read(sound, range), got = word.read(lacking, range);
      if (got != right && (!range.contains(got) || (got - right) % ranges.program.ring.q != 0))
        return true;
    }
    bool rightFlag = false, flag = false;
    for (auto [buffer, words] : llvm::zip(network.buffers, memory))
      for (auto [sound, lacking] : words) {
        rightFlag |= buffer.testedForZero && sound == 0;
        flag |= buffer.testedForZero && lacking == 0;
      }
    return flag != rightFlag;
  }

private:
  Twin &at(NodeId id, unsigned lane) { return values[id * network.lanes + lane]; }

  Twin compute(NodeId id, int64_t iteration, unsigned lane) {
    const Node &node = network.nodes[id];
    const Pass &pass = network.passes[node.pass];
    auto operand = [&](unsigned k) { return at(node.operands[k], lane); };
    auto cell = [&](unsigned offset) -> Twin & {
      return memory[node.access.buffer][pass.address(node.access, iteration) + offset];
    };
    auto combine = [&](Twin a, Twin b) {
      if (const BinaryFunction *function = simulator.binaries[id])
        return apply(function->code(), a, b);
      const WordOp op = node.kind == Node::Sub ? WordOp::Sub : WordOp::Add;
      return both([&](Word x, Word y) { return applyWordOp(op, word, x, y); }, a, b);
    };
    switch (node.kind) {
    case Node::Load:
      return cell(lane);
    case Node::Broadcast:
      return cell(0);
    case Node::Store:
      return cell(lane) = operand(0);
    case Node::Shuffle:
      return at(node.operands[node.mask[lane] / network.lanes], node.mask[lane] % network.lanes);
    case Node::Copy:
      return operand(0);
    case Node::Scale: {
      const unsigned element = (iteration * network.lanes + lane) % node.factors.size();
      return apply(ranges.multiplier({id, element}).code(), operand(0));
    }
    case Node::Accumulate:
      return combine(iteration % pass.trips.back() == 0 ? Twin{} : at(id, lane), operand(0));
    default:
      return combine(operand(0), operand(1));
    }
  }

  const Simulator &simulator;
  const Ranges &ranges;
  const Network &network;
  WordType word;
  std::vector<Twin> values;
  std::vector<std::vector<Twin>> memory;
};

Simulator::Simulator(const Ranges &ranges) : ranges(ranges), chains(ranges.allChains()) {
  for (NodeId id = 0; id < ranges.flow.size(); ++id)
    binaries.push_back(ranges.binary(id));
}

bool Simulator::failsWithout(const Reduction &omitted, const Inputs &inputs) const {
  Run run(*this, inputs);
  run.execute(omitted);
  return run.failed();
}

} // namespace bfly
