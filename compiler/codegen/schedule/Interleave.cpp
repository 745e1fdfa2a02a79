// A list scheduler that counts live values, so that it stops overtaking when registers run short.

#include "codegen/schedule/Interleave.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

// No core that bfly models can do more in a cycle, and the order matters more than the exact rate.
constexpr unsigned instructionsPerCycle = 4;
constexpr unsigned multipliesPerCycle = 2;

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
                    llvm::ArrayRef<Pace> paces) {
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
  for (unsigned cycle = 0; sequence.size() < coarse.size(); ++cycle) {
    const VertexId due = window.empty() ? *next : window.front();
    const Pace &pace = paces[tiler.layerOf(due)];
    while (window.size() < pace.lookahead && next != coarse.end())
      window.push_back(*next++);

    unsigned issued = 0, multiplied = 0;
    size_t kept = 0;
    for (VertexId id : window) {
      const Vertex &vertex = graph[id];
      auto isReady = [&](VertexId need) { return readyAt[need] <= cycle; };
      auto hasRoom = [&] {
        const int growth = live.growth(id);
        return kept == 0 || growth <= 0 ||
               live.count + growth <= coarseCounts[window[0]] + pace.spare;
      };
      if (issued == instructionsPerCycle || !llvm::all_of(graph.needs[id], isReady) ||
          (vertex.multiplies && multiplied == multipliesPerCycle) || !hasRoom()) {
        window[kept++] = id;
        continue;
      }
      issued += vertex.role == Vertex::Compute;
      multiplied += vertex.multiplies;
      readyAt[id] = cycle + (vertex.isSlow ? pace.latency : 1);
      live.run(id);
      sequence.push_back(id);
    }
    window.resize(kept);
  }
  return sequence;
}

} // namespace bfly
