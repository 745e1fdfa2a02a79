#include "emit/schedule/Simulate.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace bfly {
namespace {

/// Enough instructions to fill the core's queues, and enough to measure.
constexpr size_t warmUp = 160;
constexpr size_t leastMeasured = 240;
constexpr unsigned portCount = 4;

class Simulator {
public:
  Simulator(const Graph &graph, const Core &core, size_t moves)
      : graph(graph), core(core), occupancy(core.occupancy(graph.vectorBits)), values(graph.size()),
        cycles(moves + 64) {
    for (auto [unit, timing] : llvm::enumerate(timings))
      timing = core.timing(static_cast<Unit>(unit), graph.vectorBits);
    history.reserve(moves);
  }

  void run(llvm::ArrayRef<Move> moves) {
    for (const Move &move : moves)
      execute(move);
    for (unsigned scalar = 0; scalar < graph.overhead; ++scalar)
      rename();
    for (VertexId carry : graph.carries)
      values[carry] = values[graph[carry].source];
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
    uint8_t stores = 0;
  };

  /// A stage that takes instructions in order, a few each cycle.
  struct Stage {
    unsigned cycle = 0;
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
      if (vertex.role == Vertex::Load && vertex.work.instructions > 0)
        issue(value, {}, timings[static_cast<size_t>(vertex.work.unit)], value);
    } else if (vertex.role == Vertex::Store) {
      value.stored = store(values[vertex.operands[0]].ready, vertex.straddles);
    } else {
      if (move.folded != noVertex)
        load(move.folded);
      const Core::Timing timing = timings[static_cast<size_t>(vertex.work.unit)];
      Value a = values[vertex.operands[0]];
      const Value b = vertex.operands[1] == noVertex ? Value() : values[vertex.operands[1]];
      // The parts of an instruction run one after another, and share its latency.
      for (unsigned part = 0; part < vertex.work.instructions * timing.microOps;
           ++part, a = value) {
        if (part > 0)
          rename();
        issue(a, b, timing, value);
      }
    }
    retired = std::max(retired, value.ready);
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
    while (cycle < entering.cycle || waiting >= core.scheduler) {
      const Cycle &past = at(++cycle);
      for (unsigned port = 0; port < portCount; ++port)
        pending[port] -= past.issued >> port & 1;
      waiting -= std::popcount(past.issued) + (past.stores & 1);
    }
    if (cycle > entering.cycle)
      entering = {cycle, 1};
    ++waiting;
  }

  void issue(Value a, Value b, Core::Timing timing, Value &result) {
    enter();
    unsigned port = 0, least = UINT_MAX;
    for (unsigned step = 0; step < portCount; ++step) {
      const unsigned other = (turn + step) % portCount;
      const unsigned load = timing.ports >> other & 1 ? pending[other] : UINT_MAX;
      port = load < least ? other : port;
      least = std::min(least, load);
    }
    ++turn;
    ++pending[port];

    const uint8_t bit = 1 << port;
    unsigned cycle = std::max(
        {entering.cycle + 1, a.ready + (a.distant >> port & 1), b.ready + (b.distant >> port & 1)});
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
    if (vertex.role == Vertex::Load && vertex.source != noVertex)
      arrives = std::max(arrives, values[vertex.source].stored);
    unsigned cycle = std::max(renaming.cycle + core.loadLatency, arrives);
    for (unsigned part = 0; part < occupancy + vertex.straddles; ++part) {
      while (at(cycle).loads == loadsPerCycle)
        ++cycle;
      ++cycles[cycle].loads;
    }
    value.ready = cycle;
    value.distant = 0;
  }

  /// Returns when a load could have the words. An odd count marks where a store leaves the
  /// scheduler.
  unsigned store(unsigned ready, bool straddles) {
    enter();
    unsigned cycle = std::max(entering.cycle + 1, ready);
    for (unsigned part = occupancy + straddles; part > 0; --part) {
      while (at(cycle).stores != 0)
        ++cycle;
      cycles[cycle].stores = part == 1 ? 1 : 2;
    }
    retired = std::max(retired, cycle);
    return cycle + core.forwardLatency;
  }

  const Graph &graph;
  const Core &core;
  const unsigned occupancy;
  decltype(Core::timings) timings;

  std::vector<Value> values;
  std::vector<Cycle> cycles;
  /// For each instruction, when it entered the scheduler and when it retired.
  std::vector<std::pair<unsigned, unsigned>> history;
  Stage renaming;
  Stage entering;
  unsigned waiting = 0;
  std::array<unsigned, portCount> pending{};
  unsigned turn = 0;
};

} // namespace

double simulate(const Graph &graph, llvm::ArrayRef<Move> moves, const Core &core) {
  if (moves.empty())
    return 0;
  const size_t rounds = llvm::divideCeil(leastMeasured, moves.size());
  Simulator simulator(graph, core, warmUp + (rounds + 1) * moves.size());
  for (size_t done = 0; done < warmUp; done += moves.size())
    simulator.run(moves.take_back(warmUp));
  const unsigned start = simulator.retired;
  for (size_t round = 0; round < rounds; ++round)
    simulator.run(moves);
  return static_cast<double>(simulator.retired - start) / static_cast<double>(rounds);
}

} // namespace bfly
