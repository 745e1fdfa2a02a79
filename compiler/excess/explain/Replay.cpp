// Runs the kernel twice on one input, with and without a reduction, and compares the outputs.

#include "excess/explain/Replay.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// One word with and without the reduction. Few differ, and the rest are computed only once.
struct Twin {
  Word sound = 0;
  Word lacking = 0;
};

template <typename Function> Twin both(Function function, llvm::ArrayRef<Twin> inputs) {
  llvm::SmallVector<int64_t, 3> sound, lacking;
  for (const Twin input : inputs) {
    sound.push_back(input.sound);
    lacking.push_back(input.lacking);
  }
  const Word result = function(sound);
  return {result, sound == lacking ? result : function(lacking)};
}

Twin apply(const Summary &routine, llvm::ArrayRef<Twin> inputs) {
  return both([&](llvm::ArrayRef<int64_t> words) { return evaluate(routine.instance(), words); },
              inputs);
}

} // namespace

class Replay::Run {
public:
  Run(const Replay &replay, const Inputs &inputs)
      : replay(replay), ranges(replay.ranges), network(ranges.network),
        values(network.nodes.size() * network.lanes), lows(values.size()) {
    for (const Buffer &buffer : network.buffers)
      memory.emplace_back(buffer.words);
    for (auto [index, words] : llvm::enumerate(inputs))
      for (auto [twin, value] : llvm::zip(memory[ranges.kernel.bufferOf(index)], words))
        twin.sound = twin.lacking = ranges.program.word.read(value, 0);
  }

  void execute(const Reduction &omitted) {
    for (const Pass &pass : network.passes)
      for (int64_t iteration = 0; iteration < pass.iterations(); ++iteration)
        for (NodeId id = pass.begin; id < pass.end; ++id)
          for (unsigned lane = 0; lane < network.lanes; ++lane) {
            Twin value = compute(id, iteration, lane);
            for (auto [link, reducer] : llvm::enumerate(replay.chains[id])) {
              const Twin reduced = apply(*ranges.reducer(reducer), value);
              const bool skipped = id == omitted.node && link == omitted.link;
              value = {reduced.sound, skipped ? value.lacking : reduced.lacking};
            }
            at(id, lane) = value;
          }
  }

  bool failed() const {
    for (auto [result, words] : llvm::zip(ranges.kernel.results, memory))
      for (auto [sound, lacking] : words) {
        const Type &type = result.type;
        const Interval range = type.residues().range;
        const int64_t right = type.word.read(sound, range), got = type.word.read(lacking, range);
        // Outside its domain, compression may still happen to be right.
        const bool strays = !range.contains(got) && !type.compressed;
        if (got != right && (strays || (got - right) % ranges.program.ring.q != 0))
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
  Twin &lowAt(NodeId id, unsigned lane) { return lows[id * network.lanes + lane]; }

  /// Returns the high word, and keeps the low one.
  Twin computeDouble(NodeId id, int64_t iteration, unsigned lane) {
    const Node &node = network.nodes[id];
    const WordType word = node.word;
    auto run = [&](Word Twin::*side) {
      auto wordAt = [&](NodeId from) {
        return word.read(at(from, lane).*side, word.signedRange());
      };
      auto doubleAt = [&](NodeId from) -> uint64_t {
        return wordAt(from) * word.modulus() + lowAt(from, lane).*side;
      };
      const NodeId x = node.operands.front(), y = node.operands.back();
      uint64_t result = 0;
      if (node.kind == Node::Mul)
        result = wordAt(x) * wordAt(y);
      else if (node.kind == Node::Accumulate)
        result = doubleAt(x) +
                 (iteration % network.passes[node.pass].trips.back() == 0 ? 0 : doubleAt(id));
      else
        result = node.kind == Node::Sub ? doubleAt(x) - doubleAt(y) : doubleAt(x) + doubleAt(y);
      lowAt(id, lane).*side = result % word.modulus();
      return static_cast<Word>(result / word.modulus() % word.modulus());
    };
    return {run(&Twin::sound), run(&Twin::lacking)};
  }

  Twin compute(NodeId id, int64_t iteration, unsigned lane) {
    const Node &node = network.nodes[id];
    const Pass &pass = network.passes[node.pass];
    auto operand = [&](unsigned k) { return at(node.operands[k], lane); };
    auto cell = [&](unsigned offset) -> Twin & {
      return memory[node.access.buffer][pass.address(node.access, iteration) + offset];
    };
    auto combine = [&](llvm::ArrayRef<Twin> inputs) {
      if (const Summary *routine = replay.routines[id])
        return apply(*routine, inputs);
      const int sign = node.kind == Node::Sub ? -1 : 1;
      return both(
          [&](llvm::ArrayRef<int64_t> x) -> Word { return node.word.read(x[0] + sign * x[1], 0); },
          inputs);
    };

    if (node.isDouble)
      return computeDouble(id, iteration, lane);
    switch (node.kind) {
    case Node::Load:
      return cell(lane);
    case Node::Broadcast:
      return cell(lane % node.period);
    case Node::Constant: {
      const Word word = node.word.read(node.factors[iteration * network.lanes + lane], 0);
      return {word, word};
    }
    case Node::Narrow:
      return combine({operand(0), lowAt(node.operands[0], lane)});
    case Node::NonZero:
      return both([](llvm::ArrayRef<int64_t> x) -> Word { return std::max<int64_t>(x[0], 1); },
                  operand(0));
    case Node::ZeroWhere:
      return both(
          [&](llvm::ArrayRef<int64_t> x) -> Word {
            return node.word.read(x[1], node.word.signedRange()) > 0 ? x[0] : 0;
          },
          {operand(0), operand(1)});
    case Node::Store:
      return cell(lane) = operand(0);
    case Node::Shuffle:
      return at(node.operands[node.mask[lane] / network.lanes], node.mask[lane] % network.lanes);
    case Node::Copy:
      return operand(0);
    case Node::Scale: {
      const unsigned element = (iteration * network.lanes + lane) % node.factors.size();
      return apply(*ranges.summary({id, element}), operand(0));
    }
    case Node::Accumulate:
      return combine({iteration % pass.trips.back() == 0 ? Twin{} : at(id, lane), operand(0)});
    default:
      break;
    }
    llvm::SmallVector<Twin, 3> inputs;
    for (const NodeId source : node.operands)
      inputs.push_back(at(source, lane));
    return combine(inputs);
  }

  const Replay &replay;
  const Ranges &ranges;
  const Network &network;
  std::vector<Twin> values;
  /// The low words of double nodes, whose values are their high ones.
  std::vector<Twin> lows;
  std::vector<std::vector<Twin>> memory;
};

Replay::Replay(const Ranges &ranges) : ranges(ranges), chains(ranges.allChains()) {
  for (NodeId id = 0; id < ranges.flow.size(); ++id)
    routines.push_back(ranges.summary({id}));
}

bool Replay::failsWithout(const Reduction &omitted, const Inputs &inputs) const {
  Run run(*this, inputs);
  run.execute(omitted);
  return run.failed();
}

} // namespace bfly
