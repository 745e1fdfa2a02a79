// Walks each pass node by node, and writes out its routines.

#include "codegen/select/Select.h"

#include "codegen/select/Edges.h"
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
        probes(probes), stageRanges(placed.stageRanges()),
        roundings(chooseRoundings(placed, target)), values(network.nodes.size()) {
    for (const Reduction &reduction : placed.placement.reductions)
      reductions[{reduction.node, reduction.link}] = &reduction;
  }

  Loop run(const Pass &pass) {
    Loop &loop = emit.emplace(target, VectorType{program.word, network.lanes}, pass).loop;
    auto checkInput = [this](unsigned value, const Argument &argument) {
      check(value, argument.type.range, "input " + argument.name);
    };
    edges.emplace(*emit, placed, roundings, probes.checkBounds ? checkInput : Edges::Watcher());
    for (NodeId id = pass.begin; id < pass.end; ++id) {
      const Node &node = network.nodes[id];
      emit->name = nameOf(node);
      const unsigned first = loop.body.size();
      unsigned value = compute(id, placed.placement.nodeMethods[id]);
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
    const unsigned result = emit->add(Instruction::Double, operands, suffix);
    (*emit)[result].doubleOp = op;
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

  unsigned compute(NodeId id, const std::optional<Method> &method) {
    const Node &node = network.nodes[id];
    llvm::SmallVector<unsigned, 2> operands;
    for (NodeId operand : node.operands)
      operands.push_back(values[operand]);
    if (node.isDouble)
      return computeDouble(node, operands);
    if (node.kind == Node::Narrow)
      operands = {onDoubles(Instruction::High, operands[0], "high"),
                  onDoubles(Instruction::Low, operands[0], "low")};
    if (node.kind == Node::Accumulate)
      operands.insert(operands.begin(), emit->add(Instruction::Carry, {}, "carry"));
    if (method)
      return expand(method->routine, operands,
                    node.factors.empty() ? llvm::ArrayRef<int64_t>(method->constant)
                                         : llvm::ArrayRef(node.factors));
    switch (node.kind) {
    case Node::Copy:
      return operands[0];
    case Node::Shuffle:
      if (const std::optional<unsigned> loaded = edges->loadShuffled(node))
        return *loaded;
      return emit->shuffle(operands, node.mask);
    case Node::Store:
      if (network.buffers[node.access.buffer].kind == Buffer::Output)
        check(operands[0], *network.buffers[node.access.buffer].required, "the output");
      edges->store(id, operands[0]);
      return operands[0];
    case Node::Load:
    case Node::Broadcast:
      return edges->load(id);
    case Node::Constant: {
      std::vector<Word> words;
      words.reserve(node.factors.size());
      for (const int64_t value : node.factors)
        words.push_back(node.word.read(value, 0));
      return emit->constant(std::move(words));
    }
    case Node::NonZero:
      return emit->applyWith(WordOp::MaxUnsigned, operands[0], 1);
    case Node::ZeroWhere:
      return emit->apply(WordOp::And,
                         {operands[0], emit->applyWith(WordOp::Greater, operands[1], 0)});
    default:
      return emit->apply(node.kind == Node::Sub ? WordOp::Sub : WordOp::Add, operands);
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

  unsigned reduce(unsigned value, const Reduction &reduction) {
    std::string label = " reduction " + std::to_string(reduction.id);
    check(value, reduction.before, "the value before" + label);
    if (probes.omitted != reduction.id)
      value = expand(reduction.reducer, value,
                     *placed.kernel->aimOf(program.routines[reduction.reducer]));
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
      atHand |= edges->companions.count(input) << position;
    for (auto [index, node, result] : llvm::enumerate(routine.nodes, results))
      if (node.kind == WordNode::Input)
        result = inputs[node.input];
      else if (const auto input = companionInput(program, routine, index, atHand))
        result = edges->companions.at(inputs[*input]);

    auto valueOf = [&](unsigned index) {
      if (routine.nodes[index].kind != WordNode::Constant)
        return results[index];
      std::vector<uint32_t> words;
      words.reserve(elements.size());
      for (const Instance *instance : elements)
        words.push_back(instance->words[index]);
      return emit->constant(std::move(words));
    };
    Loop &loop = emit->loop;
    const unsigned first = loop.body.size();
    for (const Cover::Match &match : coverOf(id, atHand).matches)
      results[match.result] =
          emit->operate(*match.row, llvm::map_to_vector(match.operands, valueOf),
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

  void check(unsigned value, Interval bound, const std::string &what) {
    if (!probes.checkBounds)
      return;
    Instruction &checking = (*emit)[emit->add(Instruction::Check, value, "check")];
    checking.bound = bound;
    checking.subject = what;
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
  const std::vector<Formulation> roundings;
  /// For each node, the instruction that its users read.
  std::vector<unsigned> values;

  /// For the current pass.
  std::optional<Emitter> emit;
  std::optional<Edges> edges;
};

} // namespace

Code selectInstructions(const PlacedKernel &placed, const Target &target, const Probes &probes) {
  const Network &network = *placed.network;
  Code code{&target, {placed.program->word, network.lanes}, network.buffers, {}, {}};
  for (Buffer &buffer : code.buffers)
    if (const std::optional<Packing> &packing = buffer.packing) {
      buffer.roundStride = buffer.roundStride / packing->length * packing->bytes();
      buffer.words = buffer.bytes();
      buffer.word = {8};
    }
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
