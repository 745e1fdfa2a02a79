// The time at which each instruction is renamed, issues and finishes.

#include "codegen/schedule/Simulate.h"

#include "codegen/schedule/Cycles.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

constexpr unsigned portCount = Core::maxPorts;
/// The cycles until the count of a port's waiting work shows that an instruction has left.
constexpr unsigned countDelay = 2;

/// Counts for all the ports, a byte each.
using PortCounts = uint32_t;
/// A count of 1 for each port of a set. The product copies bit p to bit 8 p, among others.
PortCounts spread(uint8_t ports) { return ports * 0x204081U & 0x01010101U; }
/// The sum of the counts, which the product gathers in the top byte.
unsigned countOf(PortCounts counts) { return counts * 0x01010101U >> 24; }

class Simulator {
public:
  Simulator(const Graph &graph, const Core &core, size_t moves)
      : graph(graph), core(core), occupancy(core.pipesFor(graph.vectorBits).occupancy),
        timings(core.pipesFor(graph.vectorBits).timings), values(graph.size()), cycles(moves + 64) {
    history.reserve(moves);
  }

  void run(llvm::ArrayRef<Move> moves) {
    for (const Move &move : moves)
      execute(move);
    for (unsigned scalar = 0; scalar < graph.overhead; ++scalar)
      rename();
    for (VertexId carry : graph.carries)
      values[carry] = values[graph[carry].carried];
  }

  /// When the last instruction so far retires.
  unsigned retired = 0;

private:
  struct Value {
    unsigned ready = 0;
    /// When its copy in memory can be loaded.
    unsigned stored = 0;
    /// The ports that see it a cycle late.
    uint8_t distant = 0;
  };

  struct Cycle {
    /// One bit for each port.
    uint8_t busy = 0;
    uint8_t issued = 0;
    uint8_t loads = 0;
    bool stores = false;
  };

  /// A point that instructions pass in order, a few each cycle.
  struct Gate {
    unsigned cycle = countDelay;
    unsigned taken = 0;

    void pass(unsigned earliest, unsigned width) {
      if (const unsigned next = std::max(earliest, cycle + (taken == width)); next != cycle)
        *this = {next, 0};
      ++taken;
    }
  };

  Cycle &at(unsigned cycle) {
    if (cycle >= cycles.size())
      cycles.resize(2 * size_t{cycle});
    return cycles[cycle];
  }

  void execute(const Move &move) {
    const Vertex &vertex = graph[move.vertex];
    Value &value = values[move.vertex];
    if (move.kind == Move::Run && vertex.role == Vertex::Carry)
      return;
    rename();
    if (move.kind == Move::Spill) {
      value.stored = store(value.ready, false);
    } else if (move.kind == Move::Fetch) {
      load(move.vertex);
      if (vertex.role == Vertex::Load && vertex.work)
        issue(move.vertex, timings[vertex.work->units[0]], value);
    } else if (vertex.role == Vertex::Store) {
      value.stored = store(values[vertex.operands[0]].ready, vertex.straddles);
    } else {
      if (move.folded != noVertex)
        load(move.folded);
      // A copy between registers takes a slot, but no port.
      if (move.copies)
        rename();
      compute(move.vertex);
    }
    retired = std::max(retired, value.ready);
  }

  /// The parts of an instruction run one after another, and share its latency.
  void compute(VertexId id) {
    const Vertex &vertex = graph[id];
    llvm::ArrayRef<VertexId> operands = vertex.inputs();
    bool first = true;
    for (const UnitId unit : vertex.work->units)
      for (unsigned part = 0; part < timings[unit].microOps; ++part) {
        if (!std::exchange(first, false)) {
          rename();
          operands = id;
        }
        issue(operands, timings[unit], values[id]);
      }
  }

  void rename() {
    if (renaming.taken > 0)
      history.emplace_back(entering.cycle, retired);
    const size_t count = history.size();
    renaming.pass(std::max(count > core.queue ? history[count - core.queue - 1].first : 0,
                           count >= core.window ? history[count - core.window].second : 0),
                  core.width);
  }

  /// Waits for a place in the scheduler.
  void enter() {
    unsigned cycle = entering.cycle;
    entering.pass(renaming.cycle, core.width);
    if (cycle == entering.cycle && waiting < core.scheduler)
      return;
    while (cycle < entering.cycle || waiting >= core.scheduler) {
      waiting -= countOf(spread(at(++cycle).issued));
      pending -= spread(cycles[cycle - countDelay].issued);
    }
    if (cycle > entering.cycle)
      entering = {cycle, 1};
    known = pending;
  }

  /// The instructions of a cycle all see the same counts, so they take turns between the two
  /// ports that look best.
  unsigned bind(uint8_t ports) {
    // A rank is the count, then how soon the port has its turn, and then the port itself.
    unsigned best = UINT_MAX, second = UINT_MAX;
    for (unsigned port = 0; port < portCount; ++port) {
      const unsigned rank = (known >> 8 * port & 0xff) << 4 | (port - turn) % portCount << 2 | port;
      const unsigned offer = ports >> port & 1 ? rank : UINT_MAX;
      second = std::min(second, std::max(best, offer));
      best = std::min(best, offer);
    }
    ++turn;
    return (entering.taken % 2 == 0 && second != UINT_MAX ? second : best) % portCount;
  }

  void issue(llvm::ArrayRef<VertexId> operands, Core::Timing timing, Value &result) {
    enter();
    const unsigned port = bind(timing.ports);
    pending += 1U << 8 * port;
    ++waiting;

    const uint8_t bit = 1 << port;
    unsigned cycle = entering.cycle + 1;
    for (const VertexId operand : operands)
      cycle = std::max(cycle, values[operand].ready + (values[operand].distant >> port & 1));
    while ((at(cycle + occupancy - 1).busy | cycles[cycle].busy) & bit)
      ++cycle;
    cycles[cycle].issued |= bit;
    cycles[cycle].busy |= bit;
    cycles[cycle + occupancy - 1].busy |= bit;
    result.ready = cycle + timing.latency / timing.microOps;
    result.distant = core.cluster == 0 ? 0 : core.cluster & bit ? ~core.cluster : core.cluster;
  }

  void load(VertexId id) {
    const Vertex &vertex = graph[id];
    Value &value = values[id];
    unsigned arrives = value.stored;
    if (vertex.role == Vertex::Load && vertex.storedBy != noVertex)
      arrives = std::max(arrives, values[vertex.storedBy].stored);
    unsigned cycle = std::max(renaming.cycle + core.loadLatency, arrives);
    for (unsigned part = 0; part < occupancy + vertex.straddles; ++part) {
      while (at(cycle).loads == core.loadsPerCycle)
        ++cycle;
      ++cycles[cycle].loads;
    }
    value.ready = cycle;
    value.distant = 0;
  }

  /// Returns when a load could have the words.
  unsigned store(unsigned ready, bool straddles) {
    enter();
    unsigned cycle = std::max(entering.cycle + 1, ready);
    for (unsigned part = occupancy + straddles; part > 0; --part) {
      while (at(cycle).stores)
        ++cycle;
      cycles[cycle].stores = true;
    }
    retired = std::max(retired, cycle);
    return cycle + core.forwardLatency;
  }

  const Graph &graph;
  const Core &core;
  const unsigned occupancy;
  const llvm::ArrayRef<Core::Timing> timings;

  std::vector<Value> values;
  std::vector<Cycle> cycles;
  /// For each instruction, when it entered the scheduler and when it retired.
  std::vector<std::pair<unsigned, unsigned>> history;
  Gate renaming;
  Gate entering;
  unsigned waiting = 0;
  PortCounts pending = 0;
  /// As they were when the cycle began.
  PortCounts known = 0;
  unsigned turn = 0;
};

} // namespace

double simulate(const Graph &graph, llvm::ArrayRef<Move> moves, const Core &core, size_t measured) {
  if (moves.empty())
    return 0;
  if (core.picksPortLate)
    return simulateCycles(graph, moves, core, measured);
  const size_t warmUp = std::max<size_t>(core.window, measured / 3);
  // Instructions retire in bursts, so less than a window of them can seem too fast.
  const size_t rounds = llvm::divideCeil(std::max<size_t>(measured, 2 * core.window), moves.size());
  Simulator simulator(graph, core, warmUp + (rounds + 1) * moves.size());
  for (size_t done = 0; done < warmUp; done += moves.size())
    simulator.run(moves.take_back(warmUp));
  const unsigned start = simulator.retired;
  for (size_t round = 0; round < rounds; ++round)
    simulator.run(moves);
  return static_cast<double>(simulator.retired - start) / static_cast<double>(rounds);
}

} // namespace bfly
