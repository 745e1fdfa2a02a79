#include "emit/schedule/Graph.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace bfly {
namespace {

/// x86 takes memory as the second operand, which LLVM swaps into place where it can.
std::array<bool, 2> foldsOf(const Instruction &instruction, unsigned lanes) {
  if (instruction.operands.size() < 2 || instruction.operands[0] == instruction.operands[1])
    return {};
  if (instruction.kind == Instruction::Shuffle) {
    const bool swapped = instruction.mask[0] >= static_cast<int>(lanes);
    return {swapped, !swapped};
  }
  const bool ordered = llvm::is_contained(
      {WordOp::Sub, WordOp::SubSaturated, WordOp::SubUnsignedSaturated, WordOp::Greater},
      instruction.op);
  return {!ordered, true};
}

Vertex vertexOf(const Instruction &instruction, const Code &code) {
  Vertex vertex;
  vertex.work.instructions = 0;
  switch (instruction.kind) {
  case Instruction::Load:
  case Instruction::Store: {
    vertex.role = instruction.kind == Instruction::Load ? Vertex::Load : Vertex::Store;
    auto isOdd = [&](int64_t words) { return words % code.lanes != 0; };
    vertex.straddles =
        isOdd(instruction.access.offset) || llvm::any_of(instruction.access.strides, isOdd);
    break;
  }
  case Instruction::Broadcast:
    vertex.role = Vertex::Load;
    // The load unit spreads 32-bit words by itself.
    vertex.work = {Unit::Shuffle, code.word.bits < 32};
    break;
  case Instruction::Constant:
    vertex.role = Vertex::Constant;
    vertex.invariant = instruction.words.size() == code.lanes;
    break;
  case Instruction::Carry:
    vertex.role = Vertex::Carry;
    vertex.source = instruction.carried;
    break;
  case Instruction::Shuffle:
    vertex.work = workOfShuffle(instruction.mask, code.word, *code.target);
    break;
  case Instruction::EvenProducts:
    vertex.work = {Unit::Multiply};
    break;
  default:
    vertex.work = workOfOperation(instruction.op, code.word);
  }
  llvm::copy(instruction.operands, vertex.operands.begin());
  if (vertex.operands[0] == vertex.operands[1])
    vertex.operands[1] = noVertex;
  if (vertex.work.instructions == 1)
    vertex.folds = foldsOf(instruction, code.lanes);
  return vertex;
}

} // namespace

Graph::Graph(const Loop &loop, const Code &code)
    : loop(loop), registers(code.target->registers), vectorBits(code.width() * code.word.bits),
      needs(loop.body.size()) {
  std::map<int64_t, VertexId> storeAt;
  std::set<std::pair<unsigned, llvm::SmallVector<int64_t, 3>>> cursors;
  for (auto [id, instruction] : llvm::enumerate(loop.body)) {
    Vertex &vertex = vertices.emplace_back(vertexOf(instruction, code));
    for (auto [operand, folds] : llvm::zip(vertex.inputs(), vertex.folds))
      folds &= loop.body[operand].kind != Instruction::Broadcast;
    for (VertexId earlier : llvm::concat<const unsigned>(instruction.operands, instruction.after))
      if (vertices[earlier].isScheduled())
        needs[id].push_back(earlier);
      else
        llvm::append_range(needs[id], needs[earlier]);

    if (vertex.role == Vertex::Carry)
      carries.push_back(id);
    else if (vertex.role == Vertex::Store)
      storeAt[instruction.access.offset] = id;
    if (instruction.touchesMemory() && !vertex.invariant)
      cursors.emplace(vertex.role == Vertex::Constant ? UINT_MAX : instruction.access.buffer,
                      instruction.access.strides);
  }

  if (loop.pass.iterations() > 1) {
    overhead = cursors.size() + 1;
    return;
  }
  // Whatever ran before straight-line code has just written its input, much as it writes its own
  // output.
  for (auto [vertex, instruction] : llvm::zip(vertices, loop.body))
    if (auto store = storeAt.find(instruction.access.offset);
        vertex.role == Vertex::Load && store != storeAt.end())
      vertex.source = store->second;
}

} // namespace bfly
