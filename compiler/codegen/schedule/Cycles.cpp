// Lists the operations of some iterations, and then retires, issues and renames them in each cycle.

#include "codegen/schedule/Cycles.h"

namespace bfly {
namespace {

constexpr unsigned never = UINT_MAX / 2;
/// Loads have ports of their own, after those of the vector instructions.
constexpr unsigned firstLoadPort = Core::maxPorts, vectorPorts = (1 << firstLoadPort) - 1;
/// The entries of the window that a load and a store of a vector take.
constexpr uint8_t loadMicroOps = 2, storeMicroOps = 4;

struct Operation {
  Core::Timing timing;
  /// Earlier operations. Operation 0 is always done, and stands for none.
  std::array<unsigned, maxOperands> needs{};
  unsigned tied = 0;
  unsigned done = never;
};

class Stepper {
public:
  Stepper(const Graph &graph, const Core &core)
      : graph(graph), core(core), timings(core.pipesFor(graph.vectorBits).timings),
        makers(graph.size()), spills(graph.size()), operations{{.timing = {}, .done = 0}} {
    for (const Core::Timing &timing : timings)
      allPorts |= timing.ports;
  }

  /// Returns how many operations there are now.
  unsigned append(llvm::ArrayRef<Move> moves) {
    for (const Move &move : moves)
      append(move);
    for (const VertexId carry : graph.carries)
      makers[carry] = makers[graph[carry].carried];
    return operations.size();
  }

  /// Goes on until so many have retired, and returns the cycle.
  unsigned runUntil(unsigned count) {
    for (; retired < count; ++cycle) {
      for (; retired < renamed && operations[retired].done < cycle; ++retired)
        inFlight -= entriesOf(operations[retired]);
      issue();
      for (unsigned slot = 0;
           slot < core.width && renamed < operations.size() && waiting.size() < core.scheduler &&
           inFlight + entriesOf(operations[renamed]) <= core.window;
           ++slot) {
        inFlight += entriesOf(operations[renamed]);
        waiting.push_back(renamed++);
      }
    }
    return cycle;
  }

private:
  static unsigned entriesOf(const Operation &operation) {
    return operation.timing.microOps + operation.timing.isHalfRate;
  }

  unsigned add(Core::Timing timing, llvm::ArrayRef<unsigned> needs, unsigned tied = 0) {
    Operation &operation = operations.emplace_back(Operation{.timing = timing, .tied = tied});
    llvm::copy(needs, operation.needs.begin());
    return operations.size() - 1;
  }

  void append(const Move &move) {
    const Vertex &vertex = graph[move.vertex];
    // A store passes its data through a vector port.
    const Core::Timing simple = timings[0],
                       store{simple.ports,
                             static_cast<uint8_t>(core.forwardLatency - core.loadLatency),
                             storeMicroOps},
                       load{
                           static_cast<uint8_t>(llvm::maskTrailingOnes<unsigned>(core.loadsPerCycle)
                                                << firstLoadPort),
                           static_cast<uint8_t>(core.loadLatency), loadMicroOps};
    llvm::SmallVector<unsigned, maxOperands> needs;
    if (move.kind == Move::Spill) {
      spills[move.vertex] = add(store, makers[move.vertex]);
      return;
    }
    if (move.kind == Move::Fetch)
      needs.push_back(makers[move.vertex] = add(load, spills[move.vertex]));
    for (const VertexId operand :
         vertex.inputs().take_front(move.kind == Move::Run ? maxOperands : 0))
      needs.push_back(operand == vertex.tied && move.copies ? add(simple, makers[operand])
                                                            : makers[operand]);
    if (vertex.role == Vertex::Store)
      add(store, needs);
    if (!vertex.work || (move.kind == Move::Fetch && vertex.role != Vertex::Load))
      return;
    for (const UnitId unit : vertex.work->units)
      needs = {makers[move.vertex] =
                   add(timings[unit], needs, vertex.tied == noVertex ? 0 : makers[vertex.tied])};
  }

  bool isReady(const Operation &operation) const {
    return llvm::all_of(operation.needs, [&](unsigned need) {
      return operations[need].done <= cycle + (need == operation.tied ? operation.timing.slack : 0);
    });
  }

  void issue() {
    unsigned busy = std::exchange(busyNext, 0);
    llvm::erase_if(waiting, [&](unsigned number) {
      Operation &operation = operations[number];
      const unsigned free = operation.timing.ports & ~busy;
      if (free == 0 || !isReady(operation))
        return false;
      const unsigned port = std::bit_floor((free & ~served) != 0 ? free & ~served : free);
      busy |= port;
      busyNext |= operation.timing.isHalfRate ? port : 0;
      served |= port & vectorPorts;
      served = served == allPorts ? 0 : served;
      operation.done = cycle + operation.timing.latency;
      return true;
    });
  }

  const Graph &graph;
  const Core &core;
  const llvm::ArrayRef<Core::Timing> timings;
  /// For each vertex, the operation that last brought it into a register, and that last spilled it.
  std::vector<unsigned> makers;
  std::vector<unsigned> spills;
  std::vector<Operation> operations;

  unsigned cycle = 0;
  unsigned retired = 1;
  unsigned renamed = 1;
  unsigned inFlight = 0;
  std::vector<unsigned> waiting;
  /// One bit for each vector port: all of them, those that have had their turn, and those that the
  /// next cycle finds taken.
  unsigned allPorts = 0;
  unsigned served = 0;
  unsigned busyNext = 0;
};

} // namespace

double simulateCycles(const Graph &graph, llvm::ArrayRef<Move> moves, const Core &core,
                      size_t measured) {
  Stepper stepper(graph, core);
  unsigned first = 0, last = 0;
  for (size_t done = 0; done < core.window; done += moves.size())
    first = stepper.append(moves.take_back(core.window));
  const size_t rounds = llvm::divideCeil(std::max<size_t>(measured, 2 * core.window), moves.size());
  for (size_t round = 0; round < rounds; ++round)
    last = stepper.append(moves);
  stepper.append(moves.take_front(core.window));
  const unsigned start = stepper.runUntil(first);
  return static_cast<double>(stepper.runUntil(last) - start) / static_cast<double>(rounds);
}

} // namespace bfly
