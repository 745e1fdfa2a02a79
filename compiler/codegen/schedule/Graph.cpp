// Makes a vertex of each instruction, with the work that the target's rows give it.

#include "codegen/schedule/Graph.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace bfly {
namespace {

const Work *workOf(const Instruction &instruction, const Target &target) {
  if (instruction.shuffles())
    return &instruction.rowIn(target).work;
  for (const BroadcastRow &row : target.broadcasts)
    if (instruction.kind == Instruction::Broadcast && instruction.bytes == 0 &&
        row.word.bits == instruction.type.word.bits * instruction.period)
      return &row.work;
  return instruction.row ? &instruction.row->work : nullptr;
}

/// A load that also moves lanes is an instruction of its own.
bool isPlain(const Instruction &operand) {
  return operand.kind == Instruction::Load ? operand.mask.empty()
                                           : operand.kind != Instruction::Broadcast;
}

void setOperands(Vertex &vertex, const Instruction &instruction) {
  // A shuffle's row counts its operands from the one that gives the first lane.
  const bool swapped = instruction.kind == Instruction::Shuffle &&
                       instruction.mask[0] >= static_cast<int>(instruction.type.lanes);
  for (auto [position, operand] : llvm::enumerate(instruction.operands)) {
    const unsigned inRow = position ^ swapped;
    if (vertex.work && vertex.work->tied == inRow)
      vertex.tied = operand;
    if (llvm::is_contained(vertex.inputs(), operand))
      continue;
    vertex.folds[vertex.operandCount] = vertex.work && (vertex.work->memoryOperands >> inRow & 1) &&
                                        llvm::count(instruction.operands, operand) == 1;
    vertex.operands[vertex.operandCount++] = operand;
  }
}

Vertex vertexOf(const Instruction &instruction, const Target &target) {
  const unsigned lanes = instruction.type.lanes;
  Vertex vertex;
  switch (instruction.kind) {
  case Instruction::Load:
  case Instruction::Store: {
    vertex.role = instruction.kind == Instruction::Load ? Vertex::Load : Vertex::Store;
    const unsigned size = instruction.bytes != 0 ? llvm::bit_ceil(instruction.bytes) : lanes;
    auto isOdd = [&](int64_t units) { return units % size != 0; };
    vertex.straddles =
        isOdd(instruction.access.offset) || llvm::any_of(instruction.access.strides, isOdd);
    break;
  }
  case Instruction::Broadcast:
    vertex.role = Vertex::Load;
    break;
  case Instruction::Constant:
    vertex.role = Vertex::Constant;
    vertex.invariant = instruction.words.size() == lanes;
    break;
  case Instruction::Carry:
    vertex.role = Vertex::Carry;
    vertex.carried = instruction.carried;
    break;
  default:
    break;
  }

  vertex.work = workOf(instruction, target);
  if (vertex.work) {
    const Unit &unit = target.units[vertex.work->units[0]];
    vertex.multiplies = unit.kind == Unit::Multiply;
    vertex.isSlow = unit.isSlow;
  }
  setOperands(vertex, instruction);
  return vertex;
}

/// LLVM makes the masks of byte shuffles, and keeps those that are used often in registers.
unsigned registersForMasks(const Loop &loop) {
  constexpr unsigned most = 4, rarest = 48;
  std::map<std::vector<int>, size_t> uses;
  for (const Instruction &instruction : loop.body)
    if (instruction.kind == Instruction::ByteShuffle)
      ++uses[instruction.mask];
  return std::min<unsigned>(most, llvm::count_if(llvm::make_second_range(uses), [&](size_t count) {
                              return count > 1 && count * rarest >= loop.body.size();
                            }));
}

} // namespace

Graph::Graph(const Loop &loop, const Code &code)
    : loop(loop), registers(code.target->registers - registersForMasks(loop)),
      vectorBits(code.target->registerFor(code.type).bits()),
      foldsLoads(
          llvm::any_of(code.target->instructions,
                       [](const InstructionRow &row) { return row.work.memoryOperands != 0; })),
      needs(loop.body.size()) {
  std::map<int64_t, VertexId> storeAt;
  std::set<std::pair<unsigned, llvm::SmallVector<int64_t, 3>>> cursors;
  for (auto [id, instruction] : llvm::enumerate(loop.body)) {
    Vertex &vertex = vertices.emplace_back(vertexOf(instruction, *code.target));
    for (auto [operand, folds] : llvm::zip(vertex.inputs(), vertex.folds))
      folds &= isPlain(loop.body[operand]);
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
      vertex.storedBy = store->second;
}

} // namespace bfly
