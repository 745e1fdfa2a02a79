// Runs the kernel twice on one input, with and without a reduction, and compares the outputs.

#include "excess/explain/Replay.h"

#include "ir/Modular.h"
#include "ir/Rounding.h"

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

/// For each of the plan's buffers. The last vector of a packed array may reach past its end.
using Memory = std::vector<std::vector<Twin>>;

Memory memoryFor(const Analysed &analysed, const Inputs &inputs) {
  Memory memory(analysed.plan.buffers.size());
  for (const auto &[placed, buffers] : analysed.plan.phases)
    for (auto [shared, own] : llvm::zip(buffers, placed.network->buffers))
      memory[shared].resize(
          std::max<size_t>(memory[shared].size(), own.words + placed.network->lanes));
  for (auto [index, words] : llvm::enumerate(inputs))
    for (auto [twin, value] : llvm::zip(memory[analysed.plan.kernel->bufferOf(index)], words))
      twin.sound = twin.lacking = analysed.program.word.read(value, 0);
  return memory;
}

bool isWrong(const Program &program, const Type &type, Twin twin) {
  const int64_t q = program.ring.q;
  const auto [range, scale] = type.residues();
  const int64_t right = type.word.read(twin.sound, range),
                got = type.word.read(twin.lacking, range);
  if (got == right)
    return false;
  if (!type.compressed)
    return !range.contains(got) || (got - right) % q != 0;
  // Outside its domain, compression may still happen to be right.
  const Rounding rounding(q, type.compressed, program.word);
  const int64_t unscale = mulMod(type.scale, invMod(scale, q), q);
  return rounding.compress(mulMod(got, unscale, q)) != rounding.compress(mulMod(right, unscale, q));
}

} // namespace

/// One phase, on one input.
class Replay::Run {
public:
  Run(const Replay &replay, unsigned phase, Memory &shared)
      : replay(replay), steps(replay.steps[phase]), ranges(*replay.analysed.phases[phase]),
        network(ranges.network), values(network.nodes.size() * network.lanes), lows(values.size()) {
    for (const unsigned buffer : replay.analysed.plan.phases[phase].buffers)
      memory.emplace_back(shared[buffer]);
    for (const Buffer &buffer : llvm::drop_begin(network.buffers, memory.size()))
      memory.emplace_back(temporaries.emplace_back(buffer.words));
  }

  /// Stops at `last`, if that is given, and returns its word.
  Word execute(const Reduction *omitted, std::optional<Element> last = std::nullopt) {
    const unsigned rounds = replay.roundsOf(network.passes.back());
    for (unsigned round = 0; round < rounds; ++round)
      for (const Pass &pass : network.passes) {
        if (round >= pass.rounds)
          continue;
        starts.clear();
        for (const Buffer &buffer : network.buffers)
          starts.push_back(buffer.firstRound(replay.roundsOf(pass)) + round * buffer.roundStride);
        for (int64_t iteration = 0; iteration < pass.iterations(); ++iteration)
          for (NodeId id = pass.begin; id < pass.end; ++id) {
            executeNode(id, iteration, omitted);
            if (last && last->node == id && last->index / network.lanes == iteration)
              return at(id, last->index % network.lanes).sound;
          }
      }
    return 0;
  }

  bool givesWrongFlag() const {
    bool rightFlag = false, flag = false;
    for (auto [buffer, words] : llvm::zip(network.buffers, memory))
      for (auto [sound, lacking] : words.take_front(buffer.testedForZero ? buffer.words : 0)) {
        rightFlag |= sound == 0;
        flag |= lacking == 0;
      }
    return flag != rightFlag;
  }

private:
  void executeNode(NodeId id, int64_t iteration, const Reduction *omitted) {
    for (unsigned lane = 0; lane < network.lanes; ++lane) {
      Twin value = compute(id, iteration, lane);
      for (auto [link, reducer] : llvm::enumerate(steps[id].chain)) {
        const Twin reduced = apply(*ranges.reducer(reducer), value);
        const bool skipped = omitted && id == omitted->node && link == omitted->link;
        value = {reduced.sound, skipped ? value.lacking : reduced.lacking};
      }
      at(id, lane) = value;
    }
  }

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
      const unsigned buffer = node.access.buffer;
      return memory[buffer][starts[buffer] + pass.address(node.access, iteration) + offset];
    };
    auto combine = [&](llvm::ArrayRef<Twin> inputs) {
      if (const Summary *routine = steps[id].routine)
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
  llvm::ArrayRef<Step> steps;
  const Ranges &ranges;
  const Network &network;
  std::vector<Twin> values;
  /// The low words of double nodes, whose values are their high ones.
  std::vector<Twin> lows;
  Memory temporaries;
  /// For each of the network's buffers, its words, and where the current round starts in them.
  std::vector<llvm::MutableArrayRef<Twin>> memory;
  std::vector<int64_t> starts;
};

Replay::Replay(const Analysed &analysed) : analysed(analysed) {
  for (const Ranges *ranges : analysed.phases) {
    const Network &network = ranges->network;
    std::vector<Step> &own = steps.emplace_back();
    for (auto [id, node] : llvm::enumerate(network.nodes)) {
      own.push_back({ranges->chain(id), ranges->summary({NodeId(id)}), ranges->hullOf(id)});
      wordsPerRun += network.wordsPerRound(id) * roundsOf(network.passes[node.pass]);
    }
  }
}

bool Replay::failsWithout(unsigned phase, const Reduction &omitted, const Inputs &inputs) const {
  Memory memory = memoryFor(analysed, inputs);
  for (unsigned each = 0; each < steps.size(); ++each) {
    Run run(*this, each, memory);
    run.execute(each == phase ? &omitted : nullptr);
    if (run.givesWrongFlag())
      return true;
  }
  for (auto [result, words] : llvm::zip(analysed.plan.kernel->results, memory))
    for (const Twin twin :
         llvm::ArrayRef(words).take_front(result.type.words(analysed.program.ring)))
      if (isWrong(analysed.program, result.type, twin))
        return true;
  return false;
}

int64_t Replay::valueAt(unsigned phase, Element element, const Inputs &inputs) const {
  Memory memory = memoryFor(analysed, inputs);
  for (unsigned each = 0; each < phase; ++each)
    Run(*this, each, memory).execute(nullptr);
  return analysed.phases[phase]->network.nodes[element.node].word.read(
      Run(*this, phase, memory).execute(nullptr, element), steps[phase][element.node].range);
}

} // namespace bfly
