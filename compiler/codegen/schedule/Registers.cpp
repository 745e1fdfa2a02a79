// One walk through an order, which keeps a value in a register or evicts it by its next use.

#include "codegen/schedule/Registers.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

constexpr unsigned noUse = UINT_MAX;
/// A value that is read again within this many instructions is worth a load of its own.
constexpr unsigned soon = 8;

class Allocator {
public:
  Allocator(const Graph &graph, const Sequence &sequence, unsigned reserved)
      : graph(graph), sequence(sequence), limit(graph.registers - reserved), values(graph.size()),
        laterUses(sequence.size()) {
    for (VertexId carry : graph.carries)
      values[graph[carry].carried].nextUse = sequence.size();
    for (unsigned at = sequence.size(); at-- > 0;)
      for (auto [operand, later] : llvm::zip(graph[sequence[at]].inputs(), laterUses[at]))
        later = std::exchange(values[operand].nextUse, at);
    for (auto [value, vertex] : llvm::zip(values, graph.vertices))
      value.inMemory = !vertex.isScheduled() && vertex.role != Vertex::Carry;
    drafts.reserve(2 * sequence.size());
  }

  Allocation run() {
    for (VertexId carry : graph.carries)
      define(Move::Run, carry);
    for (; now < sequence.size(); ++now)
      place(sequence[now]);
    for (VertexId carry : graph.carries)
      if (!isConstant(graph[carry].carried))
        fetch(graph[carry].carried);
    while (!held.empty()) {
      values[held.back()].lastUse = drafts.size();
      release(held.back());
    }
    return finish(holdConstants());
  }

private:
  struct Value {
    /// A position in the sequence.
    unsigned nextUse = noUse;
    /// The drafts that last brought it into a register, and last read it there.
    unsigned defined = 0;
    unsigned lastUse = 0;
    bool inRegister = false;
    bool inMemory = false;
  };

  /// A move, before spills and the loads of constants go in between.
  struct Draft {
    Move move;
    bool spilled = false;
    /// For each operand that is a constant, whether it is in a register already, and stays there.
    std::array<bool, maxOperands> arrived{};
    std::array<bool, maxOperands> stays{};
    /// The change in the registers that are taken after it.
    int growth = 0;
  };

  /// With fewer uses, holding a constant in a register costs more loads than it saves.
  size_t leastUses() const { return graph.foldsLoads ? 3 : 2; }

  bool isConstant(VertexId id) const { return graph[id].role == Vertex::Constant; }

  void place(VertexId id) {
    const Vertex &vertex = graph[id];
    if (vertex.role == Vertex::Store)
      rescueLoads(id);
    const VertexId folded = chooseFolded(vertex);
    unsigned scratch = vertex.work ? vertex.work->scratch : 0;
    for (VertexId operand : vertex.inputs())
      if (operand != folded && isConstant(operand))
        ++scratch;
      else if (operand != folded)
        fetch(operand);
    makeRoom(scratch);
    if (!drafts.empty())
      drafts.back().growth += static_cast<int>(scratch);
    const int freed = drafts.empty() ? 0 : static_cast<int>(scratch);

    drafts.push_back({{Move::Run, id, folded}});
    drafts.back().growth = -freed;
    for (auto [operand, later] : llvm::zip(vertex.inputs(), laterUses[now])) {
      drafts.back().move.copies |= operand == vertex.tied && later != noUse;
      values[operand].nextUse = later;
      values[operand].lastUse = drafts.size() - 1;
      if (later == noUse && values[operand].inRegister)
        release(operand);
    }
    if (vertex.role == Vertex::Compute) {
      makeRoom(1);
      take(id);
    }
  }

  /// The words that a store overwrites can no longer be fetched from there.
  void rescueLoads(VertexId store) {
    for (VertexId load : graph.loop.body[store].after)
      if (Value &value = values[load];
          graph[load].role == Vertex::Load && value.nextUse != noUse && !rescued[load]) {
        fetch(load);
        value.inMemory = false;
        rescued[load] = true;
      }
  }

  VertexId chooseFolded(const Vertex &vertex) const {
    VertexId folded = noVertex;
    for (auto [operand, folds, later] : llvm::zip(vertex.inputs(), vertex.folds, laterUses[now]))
      if (folds && isConstant(operand))
        return operand;
      else if (folds && !values[operand].inRegister &&
               (later == noUse || (later - now > soon && held.size() >= limit)))
        folded = operand;
    return folded;
  }

  void fetch(VertexId id) {
    if (!values[id].inRegister)
      define(Move::Fetch, id);
  }

  void define(Move::Kind kind, VertexId id) {
    makeRoom(1);
    drafts.push_back({{kind, id}});
    take(id);
  }

  void take(VertexId id) {
    Value &value = values[id];
    value.defined = drafts.size() - 1;
    value.lastUse = drafts.size();
    value.inRegister = true;
    held.push_back(id);
    ++drafts.back().growth;
  }

  void release(VertexId id) {
    values[id].inRegister = false;
    *llvm::find(held, id) = held.back();
    held.pop_back();
    releases.push_back(values[id].lastUse);
  }

  void makeRoom(unsigned wanted) {
    while (held.size() + wanted > limit) {
      // A value that needs no store is cheaper to give up, as if it were needed twice as late.
      auto distance = [&](VertexId id) {
        return uint64_t{values[id].nextUse - now} << values[id].inMemory;
      };
      const VertexId victim = *llvm::max_element(
          held, [&](VertexId a, VertexId b) { return distance(a) < distance(b); });
      // More carries than registers are left to LLVM.
      if (distance(victim) == 0)
        return;
      if (!std::exchange(values[victim].inMemory, true))
        drafts[values[victim].defined].spilled = true;
      release(victim);
    }
  }

  /// The most used go first. Returns those that have a register throughout a loop.
  std::vector<VertexId> holdConstants() {
    // Entry i is for the gap before draft i.
    std::vector<int> taken(drafts.size() + 2);
    for (unsigned draft : releases)
      --taken[draft + 1];
    std::vector<std::pair<VertexId, unsigned>> uses;
    std::vector<unsigned> counts(graph.size() + 1);
    for (auto [index, draft] : llvm::enumerate(drafts)) {
      taken[index + 1] += taken[index] + draft.growth;
      if (draft.move.kind == Move::Run)
        for (VertexId operand : graph[draft.move.vertex].inputs())
          if (isConstant(operand)) {
            uses.emplace_back(operand, index);
            ++counts[operand];
          }
    }
    const bool loops = graph.loop.pass.iterations() > 1;
    llvm::erase_if(uses, [&](auto use) {
      return counts[use.first] < leastUses() && !(loops && graph[use.first].invariant);
    });
    std::sort(uses.begin(), uses.end(), [&](auto a, auto b) {
      return std::pair(counts[b.first], a) < std::pair(counts[a.first], b);
    });

    auto isFree = [&](unsigned first, unsigned last) {
      return std::all_of(&taken[first], &taken[last + 1],
                         [&](int count) { return count < static_cast<int>(graph.registers); });
    };
    auto hold = [&](llvm::ArrayRef<std::pair<VertexId, unsigned>> run, unsigned first,
                    unsigned last) {
      std::for_each(&taken[first], &taken[last + 1], [](int &count) { ++count; });
      for (auto [constant, index] : run) {
        const llvm::ArrayRef<VertexId> inputs = graph[drafts[index].move.vertex].inputs();
        const size_t side = llvm::find(inputs, constant) - inputs.begin();
        drafts[index].stays[side] = true;
        drafts[index].arrived[side] = index != run.front().second || last == drafts.size();
      }
    };
    std::vector<VertexId> hoisted;
    for (llvm::ArrayRef rest(uses); !rest.empty();) {
      const VertexId constant = rest[0].first;
      llvm::ArrayRef own = rest.take_front(counts[constant]);
      rest = rest.drop_front(own.size());
      if (loops && graph[constant].invariant && isFree(0, drafts.size())) {
        hold(own, 0, drafts.size());
        hoisted.push_back(constant);
        continue;
      }
      for (size_t length = 1; !own.empty(); own = own.drop_front(std::exchange(length, 1))) {
        while (length < own.size() && isFree(own[length - 1].second, own[length].second))
          ++length;
        if (length >= leastUses())
          hold(own.take_front(length), own[0].second, own[length - 1].second);
      }
    }
    return hoisted;
  }

  Allocation finish(std::vector<VertexId> hoisted) const {
    Allocation result{std::move(hoisted), {}};
    result.moves.reserve(drafts.size() * 3 / 2);
    for (const Draft &draft : drafts) {
      Move move = draft.move;
      if (move.kind == Move::Run)
        for (auto [operand, arrived, stays] :
             llvm::zip(graph[move.vertex].inputs(), draft.arrived, draft.stays)) {
          if (stays && move.folded == operand)
            move.folded = noVertex;
          if (isConstant(operand) && !arrived && move.folded != operand)
            result.moves.push_back({Move::Fetch, operand});
        }
      result.moves.push_back(move);
      if (draft.spilled)
        result.moves.push_back({Move::Spill, move.vertex});
    }
    for (VertexId carry : graph.carries)
      if (isConstant(graph[carry].carried))
        result.moves.push_back({Move::Fetch, graph[carry].carried});
    return result;
  }

  const Graph &graph;
  const Sequence &sequence;
  const unsigned limit;
  std::vector<Value> values;
  /// For each position and operand, where that operand is next read.
  std::vector<std::array<unsigned, maxOperands>> laterUses;
  std::vector<bool> rescued = std::vector<bool>(graph.size());

  unsigned now = 0;
  llvm::SmallVector<VertexId, 32> held;
  std::vector<Draft> drafts;
  /// The drafts after which a register is free again.
  std::vector<unsigned> releases;
};

} // namespace

Allocation allocate(const Graph &graph, const Sequence &sequence, unsigned reserved) {
  return Allocator(graph, sequence, reserved).run();
}

} // namespace bfly
