// A list scheduler that counts live values, so that it stops overtaking when registers run short.

#include "codegen/schedule/Interleave.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// The ports of the current cycle.
///
/// Where they are bound early, the order matters more than the exact rate, and no such core does
/// more in a cycle than four instructions, of which two multiply. Where they are picked late, a sum
/// takes a multiplier's port unless an older multiply is ready, so the order follows the core.
class Slots {
public:
  Slots(const Graph &graph, const Core &core)
      : isExact(core.picksPortLate), timings(core.pipesFor(graph.vectorBits).timings) {}

  bool suit(const Vertex &vertex) const {
    if (!isExact)
      return issued < 4 && (!vertex.multiplies || multiplied < 2);
    return !vertex.work || freePorts(vertex) != 0;
  }

  /// Returns the cycles to leave before its user.
  unsigned take(const Vertex &vertex, const Pace &pace) {
    issued += vertex.role == Vertex::Compute;
    multiplied += vertex.multiplies;
    if (!isExact || !vertex.work)
      return vertex.isSlow ? pace.latency : 1;
    const unsigned port = std::bit_floor(freePorts(vertex));
    busy |= port;
    busyNext |= timingOf(vertex).isHalfRate ? port : 0;
    return timingOf(vertex).latency + (vertex.isSlow ? pace.latency : pace.quickLatency);
  }

  unsigned slackOf(const Vertex &vertex) const { return timingOf(vertex).slack; }

  void nextCycle() {
    issued = multiplied = 0;
    busy = std::exchange(busyNext, 0);
  }

private:
  Core::Timing timingOf(const Vertex &vertex) const { return timings[vertex.work->units[0]]; }
  unsigned freePorts(const Vertex &vertex) const { return timingOf(vertex).ports & ~busy; }

  const bool isExact;
  const llvm::ArrayRef<Core::Timing> timings;
  unsigned issued = 0;
  unsigned multiplied = 0;
  /// One bit for each port.
  unsigned busy = 0;
  unsigned busyNext = 0;
};

/// Counts the values that are waiting for a user. A load counts from its first.
class Liveness {
public:
  explicit Liveness(const Graph &graph) : graph(graph), users(graph.size()), held(graph.size()) {
    for (const Vertex &vertex : graph.vertices)
      for (VertexId operand : vertex.inputs())
        ++users[operand];
  }

  int growth(VertexId id) const {
    int change = graph[id].role == Vertex::Compute;
    for (VertexId operand : graph[id].inputs())
      if (graph[operand].role != Vertex::Constant)
        change += (users[operand] > 1) - held[operand];
    return change;
  }

  void run(VertexId id) {
    count += growth(id);
    held[id] = true;
    for (VertexId operand : graph[id].inputs()) {
      held[operand] = true;
      --users[operand];
    }
  }

  int count = 0;

private:
  const Graph &graph;
  std::vector<unsigned> users;
  std::vector<uint8_t> held;
};

} // namespace

Sequence interleave(const Graph &graph, const Tiler &tiler, const Sequence &coarse,
                    llvm::ArrayRef<Pace> paces, const Core &core) {
  Liveness live(graph);
  std::vector<int> coarseCounts(graph.size());
  Liveness inOrder = live;
  for (VertexId id : coarse) {
    coarseCounts[id] = inOrder.count;
    inOrder.run(id);
  }

  Sequence sequence, window;
  sequence.reserve(coarse.size());
  std::vector<unsigned> readyAt(graph.size(), UINT_MAX);
  auto next = coarse.begin();
  Slots slots(graph, core);
  for (unsigned cycle = 0; sequence.size() < coarse.size(); ++cycle) {
    const VertexId due = window.empty() ? *next : window.front();
    const Pace &pace = paces[tiler.layerOf(due)];
    while (window.size() < pace.lookahead && next != coarse.end())
      window.push_back(*next++);

    slots.nextCycle();
    size_t kept = 0, multiplies = sequence.size();
    for (VertexId id : window) {
      const Vertex &vertex = graph[id];
      auto isReady = [&](VertexId need) {
        return readyAt[need] <= cycle + (need == vertex.tied ? slots.slackOf(vertex) : 0);
      };
      auto hasRoom = [&] {
        const int growth = live.growth(id);
        return kept == 0 || growth <= 0 ||
               live.count + growth <= coarseCounts[window[0]] + pace.spare;
      };
      if (!slots.suit(vertex) || !llvm::all_of(graph.needs[id], isReady) || !hasRoom()) {
        window[kept++] = id;
        continue;
      }
      readyAt[id] = cycle + slots.take(vertex, pace);
      live.run(id);
      const bool leads = pace.multipliesLead && vertex.multiplies;
      sequence.insert(leads ? sequence.begin() + multiplies++ : sequence.end(), id);
    }
    window.resize(kept);
  }
  return sequence;
}

} // namespace bfly
