// Turns the moves of an allocation back into instructions, with a slot on the stack for each spill.

#include "codegen/schedule/Rewrite.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace bfly {

std::vector<Instruction> rewrite(const Graph &graph, const Allocation &allocation, unsigned lanes,
                                 unsigned buffer, Buffer &slots) {
  const Loop &loop = graph.loop;
  std::vector<Instruction> body;
  // For each vertex: where its latest copy is made, its slot, and the last move to fetch it.
  std::vector<unsigned> latest(graph.size(), noVertex);
  std::vector<std::optional<int64_t>> slotOf(graph.size());
  std::vector<const Move *> lastFetch(graph.size());
  for (const Move &move : allocation.moves)
    if (VertexId fetched = move.kind == Move::Fetch ? move.vertex : move.folded;
        fetched != noVertex)
      lastFetch[fetched] = &move;
  std::deque<int64_t> freeSlots;
  int64_t used = 0;

  auto copy = [&](VertexId id) {
    Instruction &instruction = body.emplace_back(loop.body[id]);
    instruction.after.clear();
    instruction.spills = latest[id] != noVertex;
    for (unsigned &operand : instruction.operands)
      operand = latest[operand];
    latest[id] = body.size() - 1;
  };
  auto accessSlot = [&](Instruction::Kind kind, VertexId id) {
    Instruction &instruction = body.emplace_back();
    instruction.kind = kind;
    instruction.type = loop.body[id].type;
    instruction.spills = true;
    instruction.access = {buffer, *slotOf[id],
                          llvm::SmallVector<int64_t, 3>(loop.pass.trips.size())};
    instruction.name = loop.body[id].name + ".spilled";
  };
  auto fetch = [&](VertexId id, const Move &move) {
    if (!slotOf[id])
      return copy(id);
    accessSlot(Instruction::Load, id);
    latest[id] = body.size() - 1;
    if (lastFetch[id] == &move)
      freeSlots.push_back(*slotOf[id]);
  };

  for (VertexId constant : allocation.hoisted) {
    copy(constant);
    body.back().hoisted = true;
  }
  for (const Move &move : allocation.moves)
    if (move.kind == Move::Fetch) {
      fetch(move.vertex, move);
    } else if (move.kind == Move::Run) {
      if (move.folded != noVertex)
        fetch(move.folded, move);
      copy(move.vertex);
    } else {
      if (freeSlots.empty())
        freeSlots.push_back(std::exchange(used, used + lanes));
      slotOf[move.vertex] = freeSlots.front();
      freeSlots.pop_front();
      accessSlot(Instruction::Store, move.vertex);
      body.back().operands = {latest[move.vertex]};
    }

  for (Instruction &instruction : body)
    if (instruction.kind == Instruction::Carry)
      instruction.carried = latest[instruction.carried];
  slots.words = std::max<unsigned>(slots.words, used);
  return body;
}

std::vector<unsigned> withLoads(const Graph &graph, const Sequence &sequence) {
  std::vector<unsigned> positions;
  std::vector<bool> placed(graph.size());
  auto place = [&](VertexId id) {
    if (!placed[id])
      positions.push_back(id);
    placed[id] = true;
  };
  for (VertexId id : sequence) {
    const Instruction &instruction = graph.loop.body[id];
    for (VertexId earlier : llvm::concat<const unsigned>(instruction.operands, instruction.after))
      place(earlier);
    place(id);
  }
  // Only a carry can need what is left.
  for (VertexId id = 0; id < graph.size(); ++id)
    place(id);
  return positions;
}

} // namespace bfly
