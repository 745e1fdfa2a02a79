// Runs the machine on vectors of nodes. All that it knows of a word is whether it is poison or
// constant.

#include "verify/machine/Record.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

class Recorder final : public Values {
public:
  Recorder(const Program &program, Graph &graph) : program(program), graph(graph) {}

  /// With poison where there is none.
  VectorRef vectorOf(ArrayRef<std::optional<NodeId>> nodes) const {
    VectorRef vector(new Vector);
    for (const std::optional<NodeId> node : nodes) {
      const std::optional<Word> value = node ? graph.constant(*node) : std::nullopt;
      vector->facts.push_back(
          value ? Fact::constant(*value, graph.width)
                : Fact{node ? Fact::Lost : Fact::Poison, uint8_t(graph.width.bits)});
      vector->kinds |= 1 << vector->facts.back().kind;
      vector->nodes.push_back(node.value_or(0));
    }
    return vector;
  }

  static std::optional<NodeId> nodeOf(Lane lane) {
    if (!lane.vector || lane.vector->facts[lane.lane].kind == Fact::Poison)
      return std::nullopt;
    return lane.vector->nodes[lane.lane];
  }

  VectorRef constants(ArrayRef<std::optional<Word>> words, Width) override {
    Nodes nodes;
    for (const std::optional<Word> word : words)
      nodes.push_back(word ? std::optional(graph.add(*word)) : std::nullopt);
    return vectorOf(nodes);
  }

  VectorRef gather(ArrayRef<Lane> lanes) override {
    return vectorOf(Nodes(map_range(lanes, nodeOf)));
  }

  VectorRef apply(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) override {
    ++time;
    Nodes nodes(std::min(x->size(), y->size()));
    for (unsigned lane = 0; lane < nodes.size(); ++lane) {
      const std::optional<NodeId> a = nodeOf({x.get(), lane}), b = nodeOf({y.get(), lane});
      if (!a || !b || (isShift(op) && graph.constant(*b).value_or(UINT_MAX) >= graph.width.bits))
        continue;
      nodes[lane] =
          graph.constant(*a) && graph.constant(*b)
              ? graph.add(graph.width.evaluate(op, *graph.constant(*a), *graph.constant(*b)))
              : make(Node::Compute, op, {*a, *b}, step);
    }
    return vectorOf(nodes);
  }

  VectorRef addDoubles(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) override {
    return onPairs(Node::AddDoubles, op, *x, *y, step);
  }
  VectorRef multiplyPairs(const VectorRef &x, const VectorRef &y, uint32_t step) override {
    return onPairs(Node::MultiplyPairs, Op::Add, *x, *y, step);
  }

  bool isFull() const { return graph.size() > maxNodes; }

private:
  using Nodes = SmallVector<std::optional<NodeId>, maxLanes>;

  /// Once the graph is full, the run goes on with poison.
  std::optional<NodeId> make(Node::Kind kind, Op op, std::array<NodeId, 4> operands,
                             uint32_t step) {
    if (isFull())
      return std::nullopt;
    return graph.intern({kind, op, operands, program.steps[step].source, time});
  }

  VectorRef onPairs(Node::Kind kind, Op op, Vector &x, Vector &y, uint32_t step) {
    ++time;
    Nodes nodes(std::min(x.size(), y.size()));
    for (unsigned lane = 0; lane + 1 < nodes.size(); lane += 2) {
      const auto a = nodeOf({&x, lane}), b = nodeOf({&x, lane + 1});
      const auto c = nodeOf({&y, lane}), d = nodeOf({&y, lane + 1});
      nodes[lane] = a && b && c && d ? make(kind, op, {*a, *b, *c, *d}, step) : std::nullopt;
      if (nodes[lane])
        nodes[lane + 1] = *nodes[lane] + 1;
    }
    return vectorOf(nodes);
  }

  const Program &program;
  Graph &graph;
  uint32_t time = 0;
};

} // namespace

std::variant<Trace, Obstacle> record(const Program &program, const Contract &contract) {
  const auto graph = std::make_shared<Graph>(contract.width());
  Recorder recorder(program, *graph);
  std::vector<std::vector<Cell>> inputs(contract.inputs.size());
  for (const auto &[index, input] : enumerate(contract.inputs))
    for (uint32_t unit = 0; unit < input.units(); ++unit)
      appendCells(inputs[index], recorder.vectorOf({graph->intern(
                                     {.kind = Node::Input, .operands = {NodeId(index), unit}})}));
  const Run run = execute(program, recorder, inputs, stepBudget(contract));
  if (recorder.isFull())
    return Obstacle{Obstacle::TooLarge, "it computes over 2^22 words"};
  if (run.obstacle)
    return *run.obstacle;

  Trace trace{
      graph, {}, Recorder::nodeOf({run.tested.vector.get(), run.tested.lane}), program.quote};
  if (contract.inverts() && !trace.tested)
    return Obstacle{Obstacle::Unsupported, "the flag may be poison"};
  for (const Cell &cell : run.output) {
    const std::optional<NodeId> node = Recorder::nodeOf({cell.vector.get(), cell.lane});
    if (!node)
      return Obstacle{Obstacle::Unsupported,
                      formatv("output word {0} may be poison", trace.output.size())};
    trace.output.push_back(*node);
  }
  return trace;
}

} // namespace bfly::verify
