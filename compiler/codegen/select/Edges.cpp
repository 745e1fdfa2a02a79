// Decodes what is loaded, encodes what is stored, and keeps each store after the accesses that it
// could overwrite.

#include "codegen/select/Edges.h"

#include "codegen/select/Unpack.h"
#include "ir/Companions.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

std::vector<Formulation> chooseRoundings(const PlacedKernel &placed, const Target &target) {
  const Program &program = *placed.program;
  auto price = [&](WordOp op) {
    const InstructionRow *row = target.rowFor(op, program.word);
    return row ? std::optional(target.costOf(row->work)) : std::nullopt;
  };
  std::vector<Formulation> chosen(placed.network->buffers.size());
  for (auto [buffer, array] : llvm::enumerate(placed.kernel->arrays())) {
    if (!array.type.compressed)
      continue;
    Interval stored = Interval::none();
    for (auto [node, range] : llvm::zip(placed.network->nodes, placed.placement.ranges))
      if (node.kind == Node::Store && node.access.buffer == buffer)
        stored = hull(stored, range);
    const Rounding rounding(program.ring.q, array.type.compressed, program.word);
    // Words that a later store overwrites may lie outside the domain.
    chosen[buffer] =
        stored.empty()
            ? rounding.decompression(price)
            : rounding.compression(intersect(stored, array.type.residues().range), price);
  }
  return chosen;
}

unsigned Edges::round(const Formulation &formulation, unsigned value) {
  llvm::SmallVector<unsigned, 8> values{value};
  for (const auto &[op, x, y, constant] : formulation.steps)
    values.push_back(y ? emit.apply(op, {values[x], values[*y]})
                       : emit.applyWith(op, values[x], constant));
  return values.back();
}

unsigned Edges::access(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, Access where,
                       unsigned distance) {
  where.offset += distance;
  const unsigned position = emit.add(kind, operands, distance == 0 ? "words" : "companions");
  for (const unsigned earlier : stores)
    if (const Access &other = emit[earlier].access;
        other.buffer == where.buffer &&
        (other.strides != where.strides || std::abs(other.offset - where.offset) < network.lanes))
      emit[position].after.push_back(earlier);
  emit[position].access = std::move(where);
  return position;
}

/// `unpack` gives the words, shifted left by as much as it is told. They are those of some nodes.
unsigned Edges::decode(llvm::ArrayRef<NodeId> ids, llvm::function_ref<unsigned(unsigned)> unpack) {
  const unsigned number = network.nodes[ids[0]].access.buffer, first = emit.loop.body.size();
  const Buffer &buffer = network.buffers[number];
  const Formulation &rounding = roundings[number];
  const bool shiftsAsItUnpacks =
      buffer.packing && !watcher && buffer.packing->bits + rounding.inputShift <= buffer.word.bits;
  const unsigned shifted = shiftsAsItUnpacks ? rounding.inputShift : 0, value = unpack(shifted);
  for (unsigned position = first; position < emit.loop.body.size(); ++position)
    if (emit[position].touchesMemory() && emit[position].kind != Instruction::Constant)
      for (const NodeId id : ids)
        loads[id].push_back(position);
  const unsigned raised = emit.applyWith(WordOp::ShiftLeft, value, rounding.inputShift - shifted);
  // LLVM would move a lone shift past a product.
  emit[raised].isLandmark = rounding.steps.empty() && rounding.inputShift != 0;
  return round(rounding, raised);
}

/// The companion is loaded here, ahead of any store to it, and pruned if nothing asks for it.
unsigned Edges::load(NodeId id) {
  const Node &node = network.nodes[id];
  const Buffer &buffer = network.buffers[node.access.buffer];
  const auto kind = node.kind == Node::Load ? Instruction::Load : Instruction::Broadcast;
  return decode(id, [&](unsigned shift) {
    const unsigned value = buffer.packing ? unpackVector(emit, *buffer.packing, node.access, shift)
                                          : access(kind, {}, node.access, 0);
    emit[value].period = node.period;
    if (watcher && buffer.kind == Buffer::Argument)
      watcher(value, placed.kernel->array(node.access.buffer));
    if (buffer.companionDistance != 0)
      companions[value] = access(kind, {}, node.access, buffer.companionDistance);
    return value;
  });
}

std::optional<unsigned> Edges::loadShuffled(const Node &shuffle) {
  const Access &first = network.nodes[shuffle.operands.front()].access;
  auto isPlainLoad = [&](NodeId id) {
    const Node &node = network.nodes[id];
    return node.kind == Node::Load && placed.placement.chains[id].empty() &&
           node.access.buffer == first.buffer && node.access.strides == first.strides;
  };
  const auto blocks = emit.blocksOf(shuffle.mask);
  if (watcher || !blocks || blocks->size() != 2 || !llvm::all_of(shuffle.operands, isPlainLoad))
    return std::nullopt;
  const std::optional<Packing> &packing = network.buffers[first.buffer].packing;
  if (!packing || !canUnpackBlocks(emit, *packing))
    return std::nullopt;
  std::array<LoadedBlock, 2> halves;
  for (auto [half, block] : llvm::zip(halves, *blocks))
    half = {network.nodes[block < 2 ? shuffle.operands.front() : shuffle.operands.back()].access,
            block % 2};
  return decode(shuffle.operands,
                [&](unsigned shift) { return unpackBlocks(emit, *packing, halves, shift); });
}

void Edges::order(unsigned store, const Node &node) {
  for (const NodeId id : node.after)
    llvm::append_range(emit[store].after, loads.at(id));
}

void Edges::storeWords(const Node &node, unsigned value) {
  const Buffer &buffer = network.buffers[node.access.buffer];
  auto put = [&](unsigned words, unsigned distance) {
    const unsigned position = access(Instruction::Store, words, node.access, distance);
    order(position, node);
    // The network does not see companions, which the output may lie over.
    const int64_t offset = emit[position].access.offset;
    for (auto [plain, companion] : companions)
      for (unsigned earlier : {plain, companion})
        if (buffer.kind == Buffer::Output &&
            std::abs(emit[earlier].access.offset - offset) < network.lanes)
          emit[position].after.push_back(earlier);
    stores.push_back(position);
  };
  put(value, 0);
  if (buffer.companionDistance == 0)
    return;
  const auto loaded = companions.find(value);
  put(loaded != companions.end()
          ? loaded->second
          : emit.applyWith(WordOp::MulLow, value, companionFactor(*placed.program)),
      buffer.companionDistance);
}

/// If shuffles made the vectors from one block each of others, those serve as well.
PackedGroup Edges::beforeShuffles(llvm::ArrayRef<unsigned> vectors) {
  const unsigned count = network.lanes / emit.lanesInBlock();
  PackedGroup sources;
  for (const unsigned vector : vectors) {
    const Instruction &shuffle = emit[vector];
    const auto blocks =
        shuffle.kind == Instruction::Shuffle ? emit.blocksOf(shuffle.mask) : std::nullopt;
    if (!blocks || llvm::any_of(*blocks, [&](unsigned block) {
          return block % count != sources.block.value_or(blocks->front() % count);
        }))
      return {{vectors.begin(), vectors.end()}};
    sources.block = blocks->front() % count;
    for (const unsigned block : *blocks)
      sources.vectors.push_back(block < count ? shuffle.operands.front() : shuffle.operands.back());
  }
  return sources;
}

void Edges::storePacked(NodeId id, unsigned value) {
  const Access &own = network.nodes[id].access;
  const Packing &packing = *network.buffers[own.buffer].packing;
  const int64_t first = packing.groupStart(own.offset, emit.type);
  auto &group = groups[{own.buffer, first}];
  group[own.offset] = {id, value};
  // The group is whole once the word after its vectors is not in it.
  const int64_t next = first + int64_t(group.size()) * network.lanes;
  if (next / packing.length == first / packing.length &&
      packing.groupStart(next, emit.type) == first)
    return;

  const auto members = llvm::make_second_range(group);
  const unsigned start = emit.loop.body.size();
  PackedGroup words = beforeShuffles(llvm::to_vector(llvm::make_second_range(members)));
  for (unsigned &vector : words.vectors)
    vector = round(roundings[own.buffer], vector);
  packGroup(emit, packing, network.nodes[members.begin()->first].access, words);
  for (unsigned position = start; position < emit.loop.body.size(); ++position)
    if (emit[position].kind == Instruction::Store)
      for (const NodeId member : llvm::make_first_range(members))
        order(position, network.nodes[member]);
}

void Edges::store(NodeId id, unsigned value) {
  const Node &node = network.nodes[id];
  if (network.buffers[node.access.buffer].packing)
    storePacked(id, value);
  else
    storeWords(node, round(roundings[node.access.buffer], value));
}

} // namespace bfly
