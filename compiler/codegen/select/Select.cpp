// Walks each pass node by node. Equal constants and equal operations within a pass are shared.

#include "codegen/select/Select.h"

#include "codegen/select/Elements.h"
#include "ir/Companions.h"
#include "target/Cover.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <map>

namespace bfly {
namespace {

class Selector {
public:
  Selector(const PlacedKernel &placed, const Target &target, const Probes &probes)
      : program(*placed.program), placed(placed), network(*placed.network), target(target),
        probes(probes), stageRanges(placed.stageRanges()), unreduced(network.nodes.size()),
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
      if (target.isScalar() && isSignedSum(id))
        loop.body[value].isSignedSum = true;
      if (node.isDouble)
        value = withHigh(value, id);
      else if (node.kind != Node::Store)
        value = reduceAll(value, id);

      const bool moves = node.operands.empty() || node.kind == Node::Shuffle;
      for (Instruction &instruction : llvm::drop_begin(loop.body, first)) {
        instruction.computes = !moves;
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

  unsigned reduceAll(unsigned value, NodeId id) {
    const unsigned stage = network.nodes[id].stage;
    check(value, stageRanges[stage], toString(network.stages[stage]));
    for (unsigned link = 0; link < placed.placement.chains[id].size(); ++link)
      value = reduce(value, *reductions.at({id, link}));
    return value;
  }

  /// The ranges and the reducers of a double word are those of its high word.
  unsigned withHigh(unsigned value, NodeId id) {
    if (placed.placement.chains[id].empty() && !probes.checkBounds)
      return value;
    const unsigned high = onDoubles(Instruction::High, value, "high"),
                   reduced = reduceAll(high, id);
    return reduced == high ? value : onDoubles(Instruction::SetHigh, {value, reduced}, "reduced");
  }

  unsigned onDoubles(Instruction::DoubleOp op, llvm::ArrayRef<unsigned> operands,
                     llvm::StringRef suffix) {
    const unsigned result = add(Instruction::Double, program.word, operands, suffix);
    loop.body[result].doubleOp = op;
    return result;
  }

  unsigned computeDouble(const Node &node, llvm::ArrayRef<unsigned> operands) {
    if (node.kind == Node::Mul)
      return onDoubles(Instruction::Multiply, operands, "product");
    if (node.kind == Node::Accumulate)
      return onDoubles(Instruction::Add,
                       {onDoubles(Instruction::Carried, {}, "carry"), operands[0]}, "sum");
    return onDoubles(node.kind == Node::Sub ? Instruction::Subtract : Instruction::Add, operands,
                     "sum");
  }

  unsigned compute(const Node &node, const std::optional<Method> &method) {
    llvm::SmallVector<unsigned, 2> operands;
    for (NodeId operand : node.operands)
      operands.push_back(values[operand]);
    if (node.isDouble)
      return computeDouble(node, operands);
    if (node.kind == Node::Narrow)
      operands = {onDoubles(Instruction::High, operands[0], "high"),
                  onDoubles(Instruction::Low, operands[0], "low")};
    if (node.kind == Node::Accumulate)
      operands.insert(operands.begin(), add(Instruction::Carry, node.word, {}, "carry"));
    if (method)
      return expand(method->routine, operands,
                    node.factors.empty() ? llvm::ArrayRef<int64_t>(method->constant)
                                         : llvm::ArrayRef(node.factors));
    auto apply = [&](WordOp op, llvm::ArrayRef<unsigned> words) {
      return operate(*target.rowFor(op, node.word), words);
    };
    unsigned value = 0;
    switch (node.kind) {
    case Node::Copy:
      return operands[0];
    case Node::Shuffle:
      value = add(Instruction::Shuffle, node.word, operands, "shuffled");
      loop.body.back().mask = node.mask;
      return value;
    case Node::Store:
      return store(node, operands[0]);
    case Node::Load:
    case Node::Broadcast:
      return load(node);
    case Node::NonZero:
      return apply(WordOp::MaxUnsigned, {operands[0], constant(node.word, {1})});
    case Node::ZeroWhere:
      value = apply(WordOp::Greater, {operands[1], constant(node.word, {0})});
      return apply(WordOp::And, {operands[0], value});
    default:
      return apply(node.kind == Node::Sub ? WordOp::Sub : WordOp::Add, operands);
    }
  }

  bool isSignedSum(NodeId id) const {
    const Node &node = network.nodes[id];
    const Placement &placement = placed.placement;
    return (node.kind == Node::Add || node.kind == Node::Sub) && !placement.nodeMethods[id] &&
           node.word.isSigned(placement.ranges[id]) &&
           llvm::all_of(node.operands, [&](NodeId operand) {
             const size_t links = placement.chains[operand].size();
             return node.word.isSigned(links == 0 ? placement.ranges[operand]
                                                  : reductions.at({operand, links - 1})->after);
           });
  }

  /// The companion is loaded here, ahead of any store to it, and pruned if nothing asks for it.
  unsigned load(const Node &node) {
    const auto kind = node.kind == Node::Load ? Instruction::Load : Instruction::Broadcast;
    const unsigned value = access(kind, {}, node.access, 0);
    loop.body[value].period = node.period;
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
    if (buffer.companionDistance != 0)
      put(companionOf(value, buffer.word), buffer.companionDistance);
    return position;
  }

  unsigned companionOf(unsigned value, WordType word) {
    if (const auto loaded = companions.find(value); loaded != companions.end())
      return loaded->second;
    const unsigned factor = constant(word, {static_cast<Word>(companionFactor(program))});
    return operate(*target.rowFor(WordOp::MulLow, word), {value, factor});
  }

  unsigned access(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, Access where,
                  unsigned distance) {
    where.offset += distance;
    const unsigned position = add(kind, network.buffers[where.buffer].word, operands,
                                  distance == 0 ? "words" : "companions");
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

  unsigned reduce(unsigned value, const Reduction &reduction) {
    std::string label = " reduction " + std::to_string(reduction.id);
    check(value, reduction.before, "the value before" + label);
    if (probes.omitted != reduction.id)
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
        entry->second = llvm::cantFail(instantiate(routine, argument));
      elements.push_back(&entry->second);
    }

    llvm::SmallVector<unsigned, 16> results(routine.nodes.size());
    CompanionSet atHand = 0;
    for (auto [position, input] : llvm::enumerate(inputs))
      atHand |= companions.count(input) << position;
    for (auto [index, node, result] : llvm::enumerate(routine.nodes, results))
      if (node.kind == WordNode::Input)
        result = inputs[node.input];
      else if (const auto input = companionInput(program, routine, index, atHand))
        result = companions.at(inputs[*input]);

    auto valueOf = [&](unsigned index) {
      if (routine.nodes[index].kind != WordNode::Constant)
        return results[index];
      std::vector<uint32_t> words;
      words.reserve(elements.size());
      for (const Instance *instance : elements)
        words.push_back(instance->words[index]);
      return constant(routine.nodes[index].type, std::move(words));
    };
    const unsigned first = loop.body.size();
    for (const Cover::Match &match : coverOf(id, atHand).matches)
      results[match.result] = operate(*match.row, llvm::map_to_vector(match.operands, valueOf),
                                      match.distance ? elements[0]->words[*match.distance] : 0);
    const unsigned result = valueOf(results.size() - 1);
    if (!target.isScalar() || atHand != 0 || result < first || !loop.body[result].row)
      return result;

    llvm::SmallVector<unsigned, 2> passed(inputs);
    for (const unsigned node : routine.variableConstants())
      passed.push_back(valueOf(node));
    std::tie(loop.body[result].routine, loop.body[result].arguments) = std::pair(&routine, passed);
    return result;
  }

  /// Placement takes only routines that have one.
  const Cover &coverOf(RoutineId id, CompanionSet atHand) {
    auto [entry, isNew] = covers.try_emplace({id, atHand});
    const Routine &routine = program.routines[id];
    if (isNew)
      entry->second =
          llvm::cantFail(cover(routine, target, companionNodes(program, routine, atHand)));
    return entry->second;
  }

  unsigned constant(WordType word, std::vector<uint32_t> words) {
    const unsigned lanes = network.lanes;
    if (words.size() == 1 || std::equal(words.begin() + lanes, words.end(), words.begin()))
      words.resize(lanes, uint32_t{words[0]});
    auto [entry, isNew] = constants.try_emplace({word.bits, words}, loop.body.size());
    if (isNew) {
      add(Instruction::Constant, word, {}, "constant");
      loop.body.back().words = std::move(words);
    }
    return entry->second;
  }

  /// Equal operations are shared, such as the part of a product that depends on one factor alone.
  unsigned operate(const InstructionRow &row, llvm::ArrayRef<unsigned> operands,
                   unsigned distance = 0) {
    std::array<unsigned, maxOperands> key{};
    assert(operands.size() <= maxOperands && "a row has more operands than the scheduler holds");
    llvm::copy(operands, key.begin());
    auto [entry, isNew] = operations.try_emplace({&row, key, distance}, loop.body.size());
    if (isNew) {
      add(Instruction::Operation, row.word, operands, row.name());
      loop.body.back().row = &row;
      loop.body.back().distance = distance;
    }
    return entry->second;
  }

  void check(unsigned value, Interval bound, const std::string &what) {
    if (!probes.checkBounds)
      return;
    add(Instruction::Check, loop.body[value].type.word, value, "check");
    loop.body.back().bound = bound;
    loop.body.back().subject = what;
  }

  unsigned add(Instruction::Kind kind, WordType word, llvm::ArrayRef<unsigned> operands,
               llvm::StringRef suffix) {
    Instruction &instruction = loop.body.emplace_back();
    instruction.kind = kind;
    instruction.type = {word, network.lanes};
    instruction.operands.assign(operands.begin(), operands.end());
    instruction.name = name + "." + suffix.str();
    return loop.body.size() - 1;
  }

  const Program &program;
  const PlacedKernel &placed;
  const Network &network;
  const Target &target;
  const Probes &probes;
  const std::vector<Interval> stageRanges;
  std::map<std::pair<NodeId, unsigned>, const Reduction *> reductions;
  std::map<std::pair<RoutineId, int64_t>, Instance> instances;
  std::map<std::pair<RoutineId, CompanionSet>, Cover> covers;
  /// For each node, the instruction before its reductions, and the one that its users read.
  std::vector<unsigned> unreduced;
  std::vector<unsigned> values;

  Loop loop;
  std::string name;
  std::map<std::pair<unsigned, std::vector<uint32_t>>, unsigned> constants;
  std::map<std::tuple<const InstructionRow *, std::array<unsigned, maxOperands>, unsigned>,
           unsigned>
      operations;
  /// For a load, the load of its companions.
  std::map<unsigned, unsigned> companions;
  std::vector<unsigned> stores;
};

} // namespace

Code selectInstructions(const PlacedKernel &placed, const Target &target, const Probes &probes) {
  const Network &network = *placed.network;
  Code code{&target, {placed.program->word, network.lanes}, network.buffers, {}, {}};
  Selector selector(placed, target, probes);
  for (const Pass &pass : network.passes) {
    Loop &loop = code.loops.emplace_back(selector.run(pass));
    if (target.rewrite)
      target.rewrite(loop, target);
    packElements(loop);
  }
  return code;
}

} // namespace bfly
