#include "emit/Expand.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace bfly {
namespace {

class Expander {
public:
  Expander(const PlacedKernel &placed, const LowerOptions &options)
      : program(*placed.program), placed(placed), network(placed.network), options(options),
        stageRanges(placed.stageRanges()), unreduced(network.nodes.size()),
        values(network.nodes.size()) {
    for (const Reduction &reduction : placed.placement.reductions)
      reductions[{reduction.node, reduction.link}] = &reduction;
  }

  Loop run(const Pass &pass) {
    loop = {pass, {}};
    constants.clear();
    operations.clear();
    companions.clear();
    stores.clear();
    for (NodeId id = pass.begin; id < pass.end; ++id) {
      const Node &node = network.nodes[id];
      name = nameOf(node);
      const unsigned first = loop.body.size();
      unsigned value = unreduced[id] = compute(node, placed.placement.nodeMethods[id]);
      if (node.kind != Node::Store)
        check(value, stageRanges[node.stage], toString(network.stages[node.stage]));
      for (unsigned link = 0; link < placed.placement.chains[id].size(); ++link)
        value = reduce(value, *reductions.at({id, link}));
      const bool moves = node.operands.empty() || node.kind == Node::Shuffle;
      for (Instruction &instruction : llvm::drop_begin(loop.body, first)) {
        instruction.leads = !moves;
        instruction.stage = node.stage;
      }
      if (node.kind == Node::Accumulate)
        loop.body[first].carried = value;
      values[id] = value;
    }
    loop.prune();
    return std::move(loop);
  }

private:
  /// By stage, and by the index in the first lane: "level3.32".
  std::string nameOf(const Node &node) const {
    const Stage &stage = network.stages[node.stage];
    std::string prefix = stage.kind == Stage::Input     ? stage.name
                         : stage.kind == Stage::Level   ? "level" + std::to_string(stage.level)
                         : stage.kind == Stage::Sum     ? "sum"
                         : stage.kind == Stage::Inverse ? "inverse"
                                                        : "product";
    return node.indices.empty() ? prefix : prefix + "." + std::to_string(node.indices[0]);
  }

  unsigned compute(const Node &node, const std::optional<Method> &method) {
    llvm::SmallVector<unsigned, 2> operands;
    for (NodeId operand : node.operands)
      operands.push_back(values[operand]);
    if (node.kind == Node::Accumulate)
      operands.insert(operands.begin(), add(Instruction::Carry, {}, "carry"));
    if (method)
      return expand(method->routine, operands,
                    node.factors.empty() ? llvm::ArrayRef<int64_t>(method->constant)
                                         : llvm::ArrayRef(node.factors));
    unsigned value = 0;
    switch (node.kind) {
    case Node::Copy:
      return operands[0];
    case Node::Shuffle:
      value = add(Instruction::Shuffle, operands, "shuffled");
      loop.body.back().mask = node.mask;
      return value;
    case Node::Store:
      return store(node, operands[0]);
    case Node::Load:
    case Node::Broadcast:
      return load(node);
    default:
      return operate(node.kind == Node::Sub ? WordOp::Sub : WordOp::Add, operands, 0);
    }
  }

  /// The companion is loaded here, ahead of any store to it, and pruned if nothing asks for it.
  unsigned load(const Node &node) {
    const auto kind = node.kind == Node::Load ? Instruction::Load : Instruction::Broadcast;
    const unsigned value = access(kind, {}, node.access, 0);
    if (network.buffers[node.access.buffer].kind == Buffer::Argument) {
      const Argument &argument = placed.kernel->arguments[node.access.buffer - 1];
      check(value, argument.type.range, "input " + argument.name);
    }
    if (unsigned distance = network.buffers[node.access.buffer].companionDistance)
      companions[value] = access(kind, {}, node.access, distance);
    return value;
  }

  unsigned store(const Node &node, unsigned value) {
    const Buffer &buffer = network.buffers[node.access.buffer];
    if (buffer.kind == Buffer::Output)
      check(value, placed.kernel->result.range, "the output");
    auto put = [&](unsigned words, unsigned distance) {
      const unsigned position = access(Instruction::Store, words, node.access, distance);
      for (NodeId id : node.after) {
        loop.body[position].after.push_back(unreduced[id]);
        if (auto companion = companions.find(unreduced[id]); companion != companions.end())
          loop.body[position].after.push_back(companion->second);
      }
      // The network does not see companions, which the output may lie over.
      const int64_t offset = loop.body[position].access.offset;
      for (auto [plain, companion] : companions)
        for (unsigned earlier : {plain, companion})
          if (buffer.kind == Buffer::Output &&
              std::abs(loop.body[earlier].access.offset - offset) < network.lanes)
            loop.body[position].after.push_back(earlier);
      return stores.emplace_back(position);
    };
    const unsigned position = put(value, 0);
    if (buffer.companionDistance != 0) {
      const unsigned factor = constant({static_cast<uint32_t>(companionFactor(program))});
      put(operate(WordOp::MulLow, {value, factor}, 0), buffer.companionDistance);
    }
    return position;
  }

  unsigned access(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, Access where,
                  unsigned distance) {
    where.offset += distance;
    const unsigned position = add(kind, operands, distance == 0 ? "words" : "companions");
    for (unsigned earlier : stores)
      if (mayOverlap(loop.body[earlier].access, where))
        loop.body[position].after.push_back(earlier);
    loop.body[position].access = std::move(where);
    return position;
  }

  bool mayOverlap(const Access &a, const Access &b) const {
    return a.buffer == b.buffer &&
           (a.strides != b.strides || std::abs(a.offset - b.offset) < network.lanes);
  }

  /// The load that holds the low product of two values, if there is one.
  std::optional<unsigned> loadedProduct(unsigned value, unsigned factor) const {
    auto companion = companions.find(value);
    if (companion == companions.end() || loop.body[factor].kind != Instruction::Constant ||
        !llvm::all_equal(loop.body[factor].words) ||
        loop.body[factor].words[0] != companionFactor(program))
      return std::nullopt;
    return companion->second;
  }

  unsigned reduce(unsigned value, const Reduction &reduction) {
    std::string label = " reduction " + std::to_string(reduction.id);
    check(value, reduction.before, "the value before" + label);
    if (options.omitted != reduction.id)
      value = expand(reduction.reducer, value, placed.kernel->result.range.lo);
    check(value, reduction.after, "the value after" + label);
    return value;
  }

  /// `arguments` has the routine's constant for each element, or one for all.
  unsigned expand(RoutineId id, llvm::ArrayRef<unsigned> inputs,
                  llvm::ArrayRef<int64_t> arguments) {
    const Routine &routine = program.routines[id];
    std::vector<const Instance *> elements;
    for (int64_t argument : arguments) {
      auto [entry, isNew] = instances.try_emplace({id, argument});
      if (isNew)
        entry->second = llvm::cantFail(instantiate(routine, argument, program.word));
      elements.push_back(&entry->second);
    }

    llvm::SmallVector<unsigned, 16> results(routine.nodes.size());
    auto valueOf = [&](unsigned index) {
      if (routine.nodes[index].kind != WordNode::Constant)
        return results[index];
      std::vector<uint32_t> words;
      words.reserve(elements.size());
      for (const Instance *instance : elements)
        words.push_back(instance->words[index]);
      return constant(std::move(words));
    };
    for (auto [node, result] : llvm::zip(routine.nodes, results))
      if (node.kind == WordNode::Input)
        result = inputs[node.a];
      else if (node.kind == WordNode::Operation && info(node.op).family == WordOpInfo::Shift)
        result = operate(node.op, valueOf(node.a), elements[0]->words[node.b]);
      else if (node.kind == WordNode::Operation)
        result = operate(node.op, {valueOf(node.a), valueOf(node.b)}, 0);
    return valueOf(results.size() - 1);
  }

  unsigned constant(std::vector<uint32_t> words) {
    const unsigned lanes = network.lanes;
    if (words.size() == 1 || std::equal(words.begin() + lanes, words.end(), words.begin()))
      words.resize(lanes, uint32_t{words[0]});
    auto [entry, isNew] = constants.try_emplace(words, loop.body.size());
    if (isNew) {
      add(Instruction::Constant, {}, "constant");
      loop.body.back().words = std::move(words);
    }
    return entry->second;
  }

  /// Equal operations are shared, such as the part of a product that depends on one factor alone.
  unsigned operate(WordOp op, llvm::ArrayRef<unsigned> operands, unsigned distance) {
    for (size_t side = 0; op == WordOp::MulLow && side < 2; ++side)
      if (std::optional<unsigned> loaded = loadedProduct(operands[side], operands[1 - side]))
        return *loaded;
    auto [entry, isNew] =
        operations.try_emplace({op, operands.front(), operands.back(), distance}, loop.body.size());
    if (isNew) {
      add(Instruction::Operation, operands, info(op).name);
      loop.body.back().op = op;
      loop.body.back().distance = distance;
    }
    return entry->second;
  }

  void check(unsigned value, Interval bound, const std::string &what) {
    if (!options.checkBounds)
      return;
    add(Instruction::Check, value, "");
    loop.body.back().bound = bound;
    loop.body.back().name = what;
  }

  unsigned add(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, llvm::StringRef suffix) {
    Instruction &instruction = loop.body.emplace_back();
    instruction.kind = kind;
    instruction.operands.assign(operands.begin(), operands.end());
    instruction.name = name + "." + suffix.str();
    return loop.body.size() - 1;
  }

  const Program &program;
  const PlacedKernel &placed;
  const Network &network;
  const LowerOptions &options;
  const std::vector<Interval> stageRanges;
  std::map<std::pair<NodeId, unsigned>, const Reduction *> reductions;
  std::map<std::pair<RoutineId, int64_t>, Instance> instances;
  /// For each node, the instruction before its reductions, and the one that its users read.
  std::vector<unsigned> unreduced;
  std::vector<unsigned> values;

  Loop loop;
  std::string name;
  std::map<std::vector<uint32_t>, unsigned> constants;
  std::map<std::tuple<WordOp, unsigned, unsigned, unsigned>, unsigned> operations;
  /// For a load, the load of its companions.
  std::map<unsigned, unsigned> companions;
  std::vector<unsigned> stores;
};

} // namespace

Code expand(const PlacedKernel &placed, const LowerOptions &options) {
  const Network &network = placed.network;
  Code code{options.target, placed.program->word, network.lanes, network.buffers, {}, {}};
  Expander expander(placed, options);
  for (const Pass &pass : network.passes)
    code.loops.push_back(expander.run(pass));
  return code;
}

} // namespace bfly
